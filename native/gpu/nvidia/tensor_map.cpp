#include "native/gpu/nvidia/tensor_map.hpp"

#include <cuda_runtime_api.h>

#include <array>

namespace spanwise::detail::native_gpu {
namespace {

using encoder = decltype(&cuTensorMapEncodeTiled);

/// Linking the driver's library would stop the program from starting where there is none.
encoder find_encoder() {
  constexpr const char* name = "cuTensorMapEncodeTiled";
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  // Sound: the driver gave the function of that name, and cuda.h its type.
  return status == cudaSuccess ? reinterpret_cast<encoder>(function) : nullptr;
}

template <class... Values>
std::array<cuuint64_t, sizeof...(Values)> unsigned_array(Values... values) {
  return {static_cast<cuuint64_t>(values)...};
}

}  // namespace

launch_error make_tensor_map(CUtensorMap& map, const matrix_lines& matrix, int box_lines) {
  static const encoder encode = find_encoder();
  if (encode == nullptr) return "the driver has no cuTensorMapEncodeTiled";
  const cuuint32_t size = matrix.is_f32 ? 4 : 2;
  const auto type =
      matrix.is_f32 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_UINT16;
  const auto stride_bytes = [=](std::int64_t stride) { return stride == 0 ? 16 : size * stride; };
  const auto extents = unsigned_array(matrix.length, matrix.lines, matrix.batches);
  const auto strides =
      unsigned_array(stride_bytes(matrix.line_stride), stride_bytes(matrix.batch_stride));
  const std::array<cuuint32_t, 3> box{box_line_bytes / size, static_cast<cuuint32_t>(box_lines), 1};
  const std::array<cuuint32_t, 3> steps{1, 1, 1};
  const CUresult result =
      encode(&map, type, 3, const_cast<void*>(matrix.data), extents.data(), strides.data(),
             box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
             CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return result == CUDA_SUCCESS ? nullptr : "cuTensorMapEncodeTiled refused a matrix";
}

}  // namespace spanwise::detail::native_gpu
