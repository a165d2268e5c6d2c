#include "native/blas/cuda/kernel.hpp"

namespace spanwise::detail::cuda {

std::vector<gemm_kernel> joined(std::initializer_list<std::vector<gemm_kernel>> lists) {
  std::vector<gemm_kernel> result;
  for (const auto& list : lists) result.insert(result.end(), list.begin(), list.end());
  return result;
}

kernel_list all_kernels() {
  // Never destroyed: a caller's static destructors may still multiply.
  static const auto* const kernels = new std::vector(joined(
      {plain_kernels(), f64_kernels(), f32_kernels(), exact_16_bit_kernels(), tensor_kernels()}));
  return *kernels;
}

std::string kernel_name(element_type input, const char* method, int tile_m, int tile_n,
                        int tile_k) {
  return std::string("gemm_") + name_of(input) + '_' + method + '_' + std::to_string(tile_m) + 'x' +
         std::to_string(tile_n) + 'x' + std::to_string(tile_k);
}

}  // namespace spanwise::detail::cuda
