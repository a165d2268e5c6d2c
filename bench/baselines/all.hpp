#pragma once

#include <utility>
#include <vector>

#include "bench/baselines/algorithm.hpp"
#include "bench/baselines/apps_flat.hpp"
#include "bench/baselines/apps_mesh.hpp"
#include "bench/baselines/basic.hpp"
#include "bench/baselines/lcals.hpp"
#include "bench/baselines/polybench.hpp"
#include "bench/baselines/stream.hpp"

namespace bench::baseline {

/// Every baseline, as one variant.
template <class Loops>
std::vector<implementation> all(const char* variant, site runs_on, const memory_space& space) {
  const std::pair<const char*, rep (*)(pointer_workspace&)> kernels[] = {
      {"Basic_DAXPY", daxpy<Loops>},
      {"Basic_INDEXLIST", indexlist<Loops>},
      {"Basic_MAT_MAT_SHARED", mat_mat_shared<Loops>},
      {"Basic_PI_REDUCE", pi_reduce<Loops>},
      {"Basic_REDUCE3_INT", reduce3_int<Loops>},
      {"Lcals_HYDRO_1D", hydro_1d<Loops>},
      {"Polybench_GEMM", polybench_gemm<Loops>},
      {"Polybench_HEAT_3D", sweep_to_and_fro<heat_sweep<Loops>, heat_steps>},
      {"Polybench_JACOBI_2D", sweep_to_and_fro<jacobi_sweep<Loops>, jacobi_steps>},
      {"Stream_ADD", add<Loops>},
      {"Stream_COPY", copy<Loops>},
      {"Stream_DOT", dot<Loops>},
      {"Stream_MUL", mul<Loops>},
      {"Stream_TRIAD", triad<Loops>},
      {"Apps_DEL_DOT_VEC_2D", del_dot_vec_2d<Loops>},
      {"Apps_ENERGY", energy<Loops>},
      {"Apps_FIR", fir<Loops>},
      {"Apps_LTIMES", ltimes<Loops>},
      {"Apps_LTIMES_NOVIEW", ltimes<Loops>},
      {"Apps_MASS3DEA", mass3dea<Loops>},
      {"Apps_MASS3DPA", mass3dpa<Loops>},
      {"Apps_MATVEC_3D_STENCIL", matvec_3d_stencil<Loops>},
      {"Apps_NODAL_ACCUMULATION_3D", nodal_accumulation_3d<Loops>},
      {"Apps_PRESSURE", pressure<Loops>},
      {"Apps_VOL3D", vol3d<Loops>},
      {"Apps_ZONAL_ACCUMULATION_3D", zonal_accumulation_3d<Loops>},
      {"Algorithm_SCAN", scan<Loops>},
      {"Algorithm_REDUCE_SUM", reduce_sum<Loops>},
      {"Algorithm_HISTOGRAM", histogram<Loops>}};

  std::vector<implementation> variants;
  for (const auto& kernel : kernels) {
    variants.push_back(over_pointers(kernel.first, variant, runs_on, space, kernel.second));
  }
  return variants;
}

}  // namespace bench::baseline
