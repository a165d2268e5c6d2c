#include "src/operations/blas/validate.hpp"

namespace spanwise::detail {
namespace {

template <class... Piece>
void require(bool holds, const gemm_request& request, const Piece&... otherwise) {
  if (!holds) refuse(errc::invalid_argument, request.name, ": ", otherwise...);
}

void validate_types(const gemm_request& request) {
  require(request.tier == gemm_tier::exact || request.tier == gemm_tier::tensor, request,
          "the tier ", static_cast<int>(request.tier), " is unknown");
  require(request.output == request.input || request.output == arithmetic_type_of(request.input),
          request, request.c.name, " is ", name_of(request.output), " but the inputs are ",
          name_of(request.input), "; it must have their type, or f32 for bf16 and f16");
  require(request.tier == gemm_tier::exact || size_of(request.input) == 2, request,
          "the tensor tier is for bf16 and f16, but the inputs are ", name_of(request.input));
}

/// Inputs obey this too: a leading dimension that is too small is far more often a slip than meant.
void validate_layout(const gemm_request& request, const footprint& matrix) {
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

}  // namespace spanwise::detail
