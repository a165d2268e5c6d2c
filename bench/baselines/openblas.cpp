// Vendor on the host.
#include <cblas.h>

#include "bench/baselines/dense_layers.hpp"
#include "bench/suite/implementation.hpp"

namespace bench::baseline {
namespace {

template <class T, auto Gemm>
rep blas_product(pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const T *a = data.pointer<T>("a"), *b = data.pointer<T>("b");
  T* c = data.pointer<T>("c");
  return [=] {
    const auto m = static_cast<blasint>(shape.m), k = static_cast<blasint>(shape.k),
               n = static_cast<blasint>(shape.n);
    for (index batch = 0; batch < shape.batches; ++batch) {
      Gemm(CblasRowMajor, shape.transpose_a ? CblasTrans : CblasNoTrans,
           shape.transpose_b ? CblasTrans : CblasNoTrans, m, n, k, 1, a + batch * m * k,
           shape.transpose_a ? m : k, b + batch * k * n, shape.transpose_b ? k : n, 0,
           c + batch * m * n, n);
    }
  };
}

rep blas_layers_in_turn(pointer_workspace& data) {
  return ternary::in_turn(dense_layers<float>(
      data, host_space, [](const ternary::product& one, const float* x, const float* w, float* y) {
        const auto k = static_cast<blasint>(one.k), n = static_cast<blasint>(one.n);
        cblas_sgemv(CblasRowMajor, CblasNoTrans, n, k, 1, w, k, x, 1, 0, y, 1);
      }));
}

implementation openblas(const char* kernel, rep (*prepare)(pointer_workspace&)) {
  implementation method = over_pointers(kernel, "Vendor", site::host, host_space, prepare);
  method.has_own_threads = true;
  method.prepare = [plain = method.prepare](const dataset& initial, bool on_device) {
    trial ready = plain(initial, on_device);
    ready.path = openblas_get_config();
    return ready;
  };
  return method;
}

const registration openblas_products({openblas("Gemm_F64", blas_product<double, cblas_dgemm>),
                                      openblas("Gemm_F32", blas_product<float, cblas_sgemm>),
                                      openblas("Ternary_GEMV", blas_layers_in_turn)});

}  // namespace
}  // namespace bench::baseline
