// A matrix product with all that BLAS adds to a real GEMM.
#pragma once

#include <spanwise/detail/contract/gemm_problem.hpp>

namespace spanwise::detail {

/// A triangle includes the diagonal.
enum class matrix_part : char { whole, lower, upper };

constexpr matrix_part transposed(matrix_part part) {
  if (part == matrix_part::whole) return part;
  return part == matrix_part::lower ? matrix_part::upper : matrix_part::lower;
}

/// How an operand's values follow from its memory.
struct operand_form {
  bool is_conjugated = false;
  matrix_part stored = matrix_part::whole;  ///< The other triangle mirrors this one.
  bool is_hermitian = false;                ///< The mirror conjugates, and the diagonal is real.
};

/// Its element types may be complex. Then it has no bias.
struct blas_product : gemm_problem {
  double alpha_imaginary = 0, beta_imaginary = 0;
  operand_form a_form{}, b_form{};
  matrix_part written = matrix_part::whole;  ///< The rest of C is neither read nor written.
};

constexpr blas_product transposed(const blas_product& product) {
  const auto turned = [](operand_form form) {
    form.stored = transposed(form.stored);
    return form;
  };
  return {transposed(static_cast<const gemm_problem&>(product)),
          product.alpha_imaginary,
          product.beta_imaginary,
          turned(product.b_form),
          turned(product.a_form),
          transposed(product.written)};
}

}  // namespace spanwise::detail
