#include "src/operations/blas/validate.hpp"

namespace spanwise::detail {
namespace {

template <class... Piece>
void require(bool holds, const auto& request, const Piece&... otherwise) {
  if (!holds) refuse(errc::invalid_argument, request.name, ": ", otherwise...);
}

void validate_types(const gemm_request& request) {
  require(request.tier == gemm_tier::exact || request.tier == gemm_tier::tensor, request,
          "the tier ", static_cast<int>(request.tier), " is unknown");
  const bool is_complex = complex_elements::contains(request.input);
  require(!is_complex || request.bias.rank == 0, request, "a complex product has no bias");
  for (const auto& [name, factor] : {std::pair{"alpha", request.alpha}, {"beta", request.beta}}) {
    if (!is_complex && factor.im != 0)
      refuse(errc::invalid_argument, request.name, ": ", name, " has the imaginary part ",
             std::to_string(factor.im), ", but the matrices are ", name_of(request.input));
  }
  require(request.output == request.input ||
              (!is_complex && request.output == arithmetic_type_of(request.input)),
          request, request.c.name, " is ", name_of(request.output), " but the inputs are ",
          name_of(request.input), "; it must have their type, or f32 for bf16 and f16");
  require(request.tier == gemm_tier::exact || size_of(request.input) == 2, request,
          "the tensor tier is for bf16 and f16, but the inputs are ", name_of(request.input));
}

/// Inputs obey this too: a leading dimension that is too small is far more often a slip than meant.
void validate_layout(const auto& request, const footprint& matrix) {
  const index_t rows = rows_of(matrix), columns = columns_of(matrix);
  require(rows >= 0 && columns >= 0 && batches_of(matrix) >= 0, request, matrix.name, " is ",
          batches_of(matrix), " of ", rows, " x ", columns, "; no size may be negative");
  if (rows == 0 || columns == 0) return;
  const index_t down = matrix.strides[row_axis(matrix)];
  const index_t across = matrix.strides[column_axis(matrix)];
  const bool advances = (rows == 1 || down > 0) && (columns == 1 || across > 0);
  require(
      advances && (rows == 1 || columns == 1 || down / across >= columns || across / down >= rows),
      request, matrix.name, " is ", rows, " x ", columns, " with row stride ", down,
      " and column stride ", across,
      "; strides must be positive, and the leading dimension must span a whole row or column");
}

void validate_shapes(const gemm_request& request) {
  const footprint &a = request.a, &b = request.b, &c = request.c;
  require(columns_of(a) == rows_of(b), request, a.name, " has ", columns_of(a), " columns but ",
          b.name, " has ", rows_of(b), " rows; they must match");
  require(rows_of(c) == rows_of(a) && columns_of(c) == columns_of(b), request, c.name, " is ",
          rows_of(c), " x ", columns_of(c), " but the product is ", rows_of(a), " x ",
          columns_of(b));
  for (const footprint* input : {&a, &b})
    require(input->rank == 2 || batches_of(*input) == batches_of(c), request, input->name,
            " is a batch of ", batches_of(*input), " but ", c.name, " is a batch of ",
            batches_of(c), "; they must match");
  require(request.bias.rank == 0 || request.bias.extents[0] == columns_of(c), request, "bias has ",
          request.bias.extents[0], " values but ", c.name, " has ", columns_of(c),
          " columns; they must match");
}

}  // namespace

void validate(const gemm_request& request) {
  validate_types(request);
  for (const footprint* matrix : {&request.a, &request.b, &request.c})
    validate_layout(request, *matrix);
  validate_shapes(request);
}

void validate(const blas_request& request) {
  const auto& [first, second, out] = request.operands;
  for (const footprint& operand : request.operands)
    if (operand.rank == 2) validate_layout(request, operand);
  const auto count = [](const footprint& operand, int axis) {
    return join({operand.name, " has ", operand.extents[axis],
                 operand.rank == 1 ? " elements"
                 : axis == 0       ? " rows"
                                   : " columns"});
  };
  const auto match = [&](const footprint& one, int axis, const footprint& other, int other_axis) {
    if (one.extents[axis] != other.extents[other_axis])
      refuse(errc::invalid_argument, request.name, ": ", count(one, axis), " but ",
             count(other, other_axis), "; they must match");
  };
  require(request.part == triangle::lower || request.part == triangle::upper, request,
          "the triangle ", static_cast<int>(request.part), " is unknown");
  switch (request.routine) {
    case blas_routine::dot:
      return match(first, 0, second, 0);
    case blas_routine::nrm2:
      return;
    case blas_routine::axpy:
      return match(first, 0, out, 0);
    case blas_routine::gemv:
      return match(first, 1, second, 0), match(first, 0, out, 0);
    case blas_routine::ger:
      return match(first, 0, out, 0), match(second, 0, out, 1);
    case blas_routine::syrk:
    case blas_routine::herk:
      return match(out, 0, out, 1), match(first, 0, out, 0);
    case blas_routine::trmm:
    case blas_routine::trsm:
      return match(first, 0, first, 1), match(first, 0, out, request.on_right ? 1 : 0);
  }
}

}  // namespace spanwise::detail
