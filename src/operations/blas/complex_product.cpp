// Computes a complex product with real kernels: as one with a row of A for each part of its rows,
// and a column of B for each part of its columns. Then the kernel, or else one more, joins each
// element's four sums.
#include <spanwise/detail/contract/rounding.hpp>

#include "offload/blas/routines.hpp"
#include "src/operations/blas/implementation.hpp"

namespace spanwise::detail {
namespace {

template <class Real>
class product_in_parts {
 public:
  /// The sums lie by rows, so C should too.
  explicit product_in_parts(const blas_product& given)
      : own_(given.m > 1 && (given.n == 1 || given.c.row_stride < given.c.column_stride)
                 ? transposed(given)
                 : given) {}

  gemm_choice choose(const gemm_implementation& kernels, const queue& where) const {
    return kernels.choose(where, real_product(stand_in, stand_in, stand_in));
  }

  void run(const gemm_implementation& kernels, const queue& where) const {
    const bool joins = kernels.may_join != nullptr &&
                       kernels.may_join(where, real_product(stand_in, stand_in, stand_in));
    if (temporary_bytes(joins) <= max_temporary_bytes || own_.batches * own_.m * own_.n == 1)
      return joins ? run_and_join(kernels, where) : run_whole(kernels, where);
    for (const bool is_second : {false, true}) half(is_second).run(kernels, where);
  }

 private:
  using number = complex_number<Real>;
  using ends = portable_kernels::complex_ends<Real>;

  /// It is aligned as a temporary is, and so leads to the same choice of kernel.
  alignas(256) static inline Real stand_in[1];

  // A product that needs more temporary memory than this is done in pieces.
  static constexpr double max_temporary_bytes = 0x1p30;

  /// A with adjacent rows is the real matrix already. B is described as its transpose.
  struct operand {
    strided_matrix<const void> matrix;
    index_t rows, k, batches;

    bool needs_copy() const { return k > 0 && rows > 1 && matrix.row_stride != 1; }
    index_t distinct() const { return matrix.batch_stride == 0 ? 1 : batches; }
    index_t pitch() const { return round_up(k, 16 / sizeof(Real)); }
    index_t copy_size() const { return needs_copy() ? distinct() * 2 * rows * pitch() : 0; }

    strided_matrix<const void> as_reals(const Real* copy) const {
      if (needs_copy()) return {copy, pitch(), 1, distinct() == 1 ? 0 : 2 * rows * pitch()};
      return {matrix.data, 1, 2 * matrix.column_stride, 2 * matrix.batch_stride};
    }

    const Real* copied(const queue& where, queue_call& call) const {
      if (!needs_copy()) return nullptr;
      Real* const copy = temporary_for<Real>(call, copy_size());
      ends::separate_parts(where,
                           {static_cast<const number*>(matrix.data),
                            {distinct(), rows, k},
                            {matrix.batch_stride, matrix.row_stride, matrix.column_stride}},
                           {copy, {distinct(), 2 * rows, k}, {2 * rows * pitch(), pitch(), 1}});
      return copy;
    }
  };

  operand left() const { return {own_.a, own_.m, own_.k, own_.batches}; }
  operand right() const { return {transposed(own_.b), own_.n, own_.k, own_.batches}; }
  /// In complex numbers, which keeps the rows of sums aligned.
  index_t sums_pitch() const { return round_up(own_.n, 16 / sizeof(number)); }
  index_t sums_size() const { return own_.k == 0 ? 0 : own_.batches * 2 * own_.m * sums_pitch(); }

  double temporary_bytes(bool joins) const {
    return sizeof(Real) * static_cast<double>((joins ? 0 : 2 * sums_size()) + left().copy_size() +
                                              right().copy_size());
  }

  blas_product real_product(const Real* copy_of_a, const Real* copy_of_b, void* sums) const {
    const index_t pitch = 2 * sums_pitch();
    return {{.m = 2 * own_.m,
             .n = 2 * own_.n,
             .k = own_.k,
             .batches = own_.batches,
             .input = element_type_of<Real>,
             .output = element_type_of<Real>,
             .tensor_tier = false,
             .alpha = 1,
             .beta = 0,
             .a = left().as_reals(copy_of_a),
             .b = transposed(right().as_reals(copy_of_b)),
             .c = {sums, pitch, 1, 2 * own_.m * pitch},
             .bias = nullptr}};
  }

  product_in_parts half(bool is_second) const {
    product_in_parts piece = *this;
    blas_product& p = piece.own_;
    index_t& extent = p.batches > 1 ? p.batches : p.m >= p.n ? p.m : p.n;
    const index_t cut = extent > 256 ? round_up(extent / 2, 128) : extent / 2;
    extent = is_second ? extent - cut : cut;
    if (!is_second) return piece;
    const auto advance = [&](auto& matrix, bool has_rows, bool has_columns) {
      const index_t stride = &extent == &p.batches ? matrix.batch_stride
                             : &extent == &p.m     ? (has_rows ? matrix.row_stride : 0)
                                                   : (has_columns ? matrix.column_stride : 0);
      using element =
          std::conditional_t<std::is_same_v<decltype(matrix.data), void*>, number, const number>;
      matrix.data = static_cast<element*>(matrix.data) + cut * stride;
    };
    advance(p.a, true, false), advance(p.b, false, true), advance(p.c, true, true);
    return piece;
  }

  void run_and_join(const gemm_implementation& kernels, const queue& where) const {
    queue_call call(where, "gemm", {});
    const Real* const copy_of_a = left().copied(where, call);
    kernels.run_and_join(where, call,
                         real_product(copy_of_a, right().copied(where, call), stand_in), own_);
    call.finish();
  }

  void run_whole(const gemm_implementation& kernels, const queue& where) const {
    queue_call call(where, "gemm", {});
    const auto factor = [](double re, double im) {
      return number{static_cast<Real>(re), static_cast<Real>(im)};
    };
    // With no products to add, the contract starts from +0 whatever alpha is.
    ending<number> finish{.beta = factor(own_.beta, own_.beta_imaginary)};
    portable_kernels::matrices<const number> sums;
    if (own_.k > 0) {
      number* const memory = temporary_for<number>(call, sums_size());
      const Real* const copy_of_a = left().copied(where, call);
      kernels.run(where, call, real_product(copy_of_a, right().copied(where, call), memory));
      sums = {
          memory, {own_.batches, 2 * own_.m, own_.n}, {2 * own_.m * sums_pitch(), sums_pitch(), 1}};
      finish.alpha = factor(own_.alpha, own_.alpha_imaginary);
    }
    ends::join_parts(where, sums, own_.a_form.is_conjugated, own_.b_form.is_conjugated, finish,
                     {static_cast<number*>(own_.c.data),
                      {own_.batches, own_.m, own_.n},
                      {own_.c.batch_stride, own_.c.row_stride, own_.c.column_stride}});
    call.finish();
  }

  blas_product own_;
};

bool needs_parts(const gemm_implementation& kernels, const blas_product& problem) {
  return !kernels.takes_every_form && complex_elements::contains(problem.input);
}

}  // namespace

gemm_choice choose_product(const gemm_implementation& kernels, const queue& where,
                           const blas_product& problem) {
  if (!needs_parts(kernels, problem)) return kernels.choose(where, problem);
  return complex_elements::visit(problem.input, [&]<class T>(T) {
    return product_in_parts<part_t<T>>(problem).choose(kernels, where);
  });
}

void run_product(const gemm_implementation& kernels, const queue& where, queue_call& call,
                 const blas_product& problem) {
  if (!needs_parts(kernels, problem)) return kernels.run(where, call, problem);
  complex_elements::visit(
      problem.input, [&]<class T>(T) { product_in_parts<part_t<T>>(problem).run(kernels, where); });
}

}  // namespace spanwise::detail
