// A user's own target region over a loan.
#pragma once

#include <spanwise/borrow.hpp>

#include "tests/support/testing.hpp"

/// Adds `amount` to each element of the loan's first argument, which has one axis.
template <class Loan>
void add_in_own_region(const Loan& loan, double amount) {
  const auto whole = loan.template get<0>().whole();
  double* const first = whole.data();
  const sw::index_t size = whole.size(), stride = whole.stride(0);
#pragma omp target teams distribute parallel for device(loan.openmp_device()) is_device_ptr(first)
  for (sw::index_t i = 0; i < size; ++i) first[i * stride] += amount;
}
