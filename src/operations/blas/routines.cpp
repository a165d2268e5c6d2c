// The BLAS routines of a queue: validates a request once, and hands it to the device's routines.
#include <spanwise/blas.hpp>

#include "src/operations/blas/cpu_routines.hpp"
#include "src/operations/blas/validate.hpp"

namespace spanwise::detail {
namespace {

template <class T>
T factor_of(element_type type, complex_number<double> given) {
  const auto [re, im] = rounded_for(type, given);
  return number_from<T>(static_cast<part_t<T>>(re), static_cast<part_t<T>>(im));
}

template <class T>
strided_matrix<T> strided_from(const matrix_view<T>& matrix) {
  return {matrix.data(), matrix.stride(0), matrix.stride(1), 0};
}

template <class T, class Routines>
void update_symmetric(const Routines& routines, const blas_request& request, T alpha,
                      matrix_view<const T> a, T beta, matrix_view<T> c) {
  const index_t n = c.extent(0), k = alpha == T{} ? 0 : a.extent(1);
  if (k == 0 && beta == number_from<T>(1)) return;
  const bool is_hermitian = is_complex<T> && request.routine == blas_routine::herk;
  const bool conjugates = is_complex<T> && request.conjugates[0];
  blas_product product =
      plain_product<T>(n, n, k, real_part(alpha), strided_from(a), transposed(strided_from(a)),
                       real_part(beta), strided_from(c));
  product.alpha_imaginary = imaginary_part(alpha), product.beta_imaginary = imaginary_part(beta);
  product.a_form.is_conjugated = conjugates;
  product.b_form.is_conjugated = conjugates != is_hermitian;
  product.written = request.part == triangle::lower ? matrix_part::lower : matrix_part::upper;
  routines.multiply_into_triangle(product);
  if (is_hermitian) routines.clear_imaginary_diagonal(c);
}

template <class T>
triangle_problem<T> triangle_of(const blas_request& request, matrix_view<const T> a,
                                matrix_view<T> b) {
  // B A is the transpose of A' B'.
  if (request.on_right) a = a.transposed(), b = b.transposed();
  return {.a = strided_from(a),
          .b = strided_from(b),
          .side = b.extent(0),
          .columns = b.extent(1),
          .is_lower = (request.part == triangle::lower) != request.on_right,
          .conjugates = is_complex<T> && request.conjugates[0],
          .has_unit_diagonal = request.has_unit_diagonal,
          .solves = request.routine == blas_routine::trsm};
}

/// Which CBLAS layout a matrix has, as the caller gave it: a copy on a device may differ.
bool is_row_major(const footprint& matrix) {
  return matrix.strides[0] > matrix.strides[1] ||
         (matrix.strides[0] == matrix.strides[1] && matrix.extents[1] == 1);
}

/// The request's footprints have their addresses.
template <class T, class Routines>
void run_routine(const Routines& routines, const blas_request& request, const footprint& first,
                 const footprint& second, const footprint& out) {
  const T alpha = factor_of<T>(request.type, request.alpha);
  const T beta = factor_of<T>(request.type, request.beta);
  const auto [conjugates_first, conjugates_second] = request.conjugates;
  const auto vector = view_of<const T, 1, layout_stride>;
  const auto matrix = view_of<const T, 2, layout_stride>;
  switch (request.routine) {
    case blas_routine::dot:
      return routines.dot(vector(first), conjugates_first, vector(second), conjugates_second,
                          static_cast<T*>(out.data));
    case blas_routine::nrm2:
      return routines.nrm2(vector(first), static_cast<part_t<T>*>(out.data));
    case blas_routine::axpy:
      if (alpha == T{}) return;
      return routines.axpy(alpha, vector(first), view_of<T, 1, layout_stride>(out));
    case blas_routine::gemv:
      if ((alpha == T{} || second.extents[0] == 0) && beta == number_from<T>(1)) return;
      return routines.gemv(alpha, matrix(first), conjugates_first, vector(second), beta,
                           view_of<T, 1, layout_stride>(out));
    case blas_routine::ger:
      if (alpha == T{}) return;
      return routines.ger(alpha, vector(first), vector(second), conjugates_second,
                          is_row_major(request.operands[2]), view_of<T, 2, layout_stride>(out));
    case blas_routine::syrk:
    case blas_routine::herk:
      return update_symmetric(routines, request, alpha, matrix(first), beta,
                              view_of<T, 2, layout_stride>(out));
    case blas_routine::trmm:
    case blas_routine::trsm:
      return routines.apply_triangle(
          triangle_of<T>(request, matrix(first), view_of<T, 2, layout_stride>(out)), alpha);
  }
}

bool replaces_output(const blas_request& request) {
  return request.routine == blas_routine::dot || request.routine == blas_routine::nrm2 ||
         (request.routine == blas_routine::gemv &&
          rounded_for(request.type, request.beta) == complex_number<double>{});
}

}  // namespace

void run_blas(const queue& where, const blas_request& request) {
  const ieee_mode mode;  // A subnormal alpha or beta must not count as zero.
  validate(request);
  footprint memory[] = {request.operands[0], request.operands[2], request.operands[1]};
  footprint &first = memory[0], &out = memory[1], &second = memory[2];
  if (replaces_output(request)) out.purpose = use::overwrite;
  queue_call call(where, request.name, std::span(memory).first(second.rank == 0 ? 2 : 3));
  // Only what has no elements has no address.
  if (out.data != nullptr) {
    const gemm_implementation& gemm = implementation_for(where, request.name, kernel_path::best);
    blas_elements::visit(request.type, [&]<class T>(T) {
      const device_routines<T> on_device{where, call, gemm};
      if constexpr (SPANWISE_NATIVE) {
        if (call.on_host())
          return run_routine<T>(cpu_routines<T>{on_device}, request, first, second, out);
      }
      run_routine<T>(on_device, request, first, second, out);
    });
  }
  call.finish();
}

}  // namespace spanwise::detail
