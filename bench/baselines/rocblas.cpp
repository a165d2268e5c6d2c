// Vendor on AMD GPUs. rocBLAS has no pedantic mode, so the exact tier's 16-bit
// kernels have no peer here.
#include <rocblas/rocblas.h>

#include <stdexcept>
#include <string>

#include "bench/baselines/gpu_runtime.hpp"
#include "bench/suite/implementation.hpp"

namespace bench::baseline::gpu {
namespace {

void check_rocblas(rocblas_status code) {
  if (code != rocblas_status_success)
    throw std::runtime_error(std::string("rocBLAS failed: ") + rocblas_status_to_string(code));
}

rocblas_handle shared_handle() {
  static rocblas_handle created = [] {
    rocblas_handle handle = nullptr;
    check_rocblas(rocblas_create_handle(&handle));
    check_rocblas(rocblas_set_stream(handle, stream()));
    return handle;
  }();
  return created;
}

// rocBLAS is column-major, so it computes the transpose of C from B and A.
template <class Scalar, rocblas_datatype Type>
rep rocblas_product(pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const void *a = data.untyped_pointer("a"), *b = data.untyped_pointer("b");
  void* c = data.untyped_pointer("c");
  return [=, handle = shared_handle()] {
    const auto m = static_cast<int>(shape.m), k = static_cast<int>(shape.k),
               n = static_cast<int>(shape.n);
    const auto operation = [](bool transposed) {
      return transposed ? rocblas_operation_transpose : rocblas_operation_none;
    };
    const Scalar one = 1, zero = 0;
    check_rocblas(rocblas_gemm_strided_batched_ex(
        handle, operation(shape.transpose_b), operation(shape.transpose_a), n, m, k, &one, b, Type,
        shape.transpose_b ? k : n, shape.k * n, a, Type, shape.transpose_a ? m : k, shape.m * k,
        &zero, c, Type, n, shape.m * n, c, Type, n, shape.m * n, static_cast<int>(shape.batches),
        sizeof(Scalar) == 8 ? rocblas_datatype_f64_r : rocblas_datatype_f32_r,
        rocblas_gemm_algo_standard, 0, rocblas_gemm_flags_none));
  };
}

implementation rocblas(const char* kernel, rep (*prepare)(pointer_workspace&)) {
  return over_pointers(kernel, "Vendor", site::device, device_space, prepare);
}

const registration rocblas_products(
    {rocblas("Gemm_F64", rocblas_product<double, rocblas_datatype_f64_r>),
     rocblas("Gemm_F32", rocblas_product<float, rocblas_datatype_f32_r>),
     rocblas("Gemm_BF16_TENSOR", rocblas_product<float, rocblas_datatype_bf16_r>),
     rocblas("Gemm_F16_TENSOR", rocblas_product<float, rocblas_datatype_f16_r>)});

}  // namespace
}  // namespace bench::baseline::gpu
