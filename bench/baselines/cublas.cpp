// Vendor on NVIDIA GPUs. The default math mode keeps TF32 out of f32 products.
#include "bench/baselines/cublas_handle.hpp"
#include "bench/suite/implementation.hpp"

namespace bench::baseline::gpu {
namespace {

// cuBLAS is column-major, so it computes the transpose of C from B and A.
template <class Scalar, cudaDataType Type, cublasComputeType_t Compute>
rep cublas_product(pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const void *a = data.untyped_pointer("a"), *b = data.untyped_pointer("b");
  void* c = data.untyped_pointer("c");
  return [=, handle = cublas_handle()] {
    const auto m = static_cast<int>(shape.m), k = static_cast<int>(shape.k),
               n = static_cast<int>(shape.n);
    const cublasOperation_t of_a = shape.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t of_b = shape.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int lda = shape.transpose_a ? m : k, ldb = shape.transpose_b ? k : n;
    const Scalar one = 1, zero = 0;
    if (shape.batches == 1) {
      check_cublas(cublasGemmEx(handle, of_b, of_a, n, m, k, &one, b, Type, ldb, a, Type, lda,
                                &zero, c, Type, n, Compute, CUBLAS_GEMM_DEFAULT));
    } else {
      check_cublas(cublasGemmStridedBatchedEx(handle, of_b, of_a, n, m, k, &one, b, Type, ldb,
                                              shape.k * n, a, Type, lda, shape.m * k, &zero, c,
                                              Type, n, shape.m * n, static_cast<int>(shape.batches),
                                              Compute, CUBLAS_GEMM_DEFAULT));
    }
  };
}

implementation cublas(const char* kernel, rep (*prepare)(pointer_workspace&)) {
  return over_pointers(kernel, "Vendor", site::device, device_space, prepare);
}

// The peer of the exact tier for 16-bit types is the pedantic mode, which uses no tensor cores.
const registration cublas_products(
    {cublas("Gemm_F64", cublas_product<double, CUDA_R_64F, CUBLAS_COMPUTE_64F>),
     cublas("Gemm_F32", cublas_product<float, CUDA_R_32F, CUBLAS_COMPUTE_32F>),
     cublas("Gemm_BF16", cublas_product<float, CUDA_R_16BF, CUBLAS_COMPUTE_32F_PEDANTIC>),
     cublas("Gemm_F16", cublas_product<float, CUDA_R_16F, CUBLAS_COMPUTE_32F_PEDANTIC>),
     cublas("Gemm_BF16_TENSOR", cublas_product<float, CUDA_R_16BF, CUBLAS_COMPUTE_32F>),
     cublas("Gemm_F16_TENSOR", cublas_product<float, CUDA_R_16F, CUBLAS_COMPUTE_32F>)});

}  // namespace
}  // namespace bench::baseline::gpu
