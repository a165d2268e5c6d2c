// This only has to compile: in a GPU's pass, Eigen takes the paths that it has for CUDA.
#include <Eigen/Core>

bool is_sound(const Eigen::Matrix3f& stress) {
  return stress.array().isFinite().all() && stress.cwiseAbs().cwiseSqrt().maxCoeff() < 1;
}
