// Small facts about a GEMM problem that several layers need.
#pragma once

#include <cstdint>

#include "include/spanwise/detail/contract/gemm_problem.hpp"

namespace spanwise::detail {

constexpr std::int64_t size_of(element_type type) {
  return type == element_type::f64 ? 8 : type == element_type::f32 ? 4 : 2;
}

constexpr element_type arithmetic_type_of(element_type input) {
  return input == element_type::f64 ? element_type::f64 : element_type::f32;
}

template <class Data>
constexpr strided_matrix<Data> transposed(const strided_matrix<Data>& matrix) {
  return {matrix.data, matrix.column_stride, matrix.row_stride, matrix.batch_stride};
}

/// C' = B' A'. Its bias has a value for each row, which the caller must allow for.
constexpr gemm_problem transposed(const gemm_problem& problem) {
  gemm_problem result = problem;
  result.m = problem.n;
  result.n = problem.m;
  result.a = transposed(problem.b);
  result.b = transposed(problem.a);
  result.c = transposed(problem.c);
  return result;
}

}  // namespace spanwise::detail
