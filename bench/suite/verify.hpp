#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/suite/workspace.hpp"

namespace bench {

/// Kahan's summation, in extended precision.
class compensated_sum {
 public:
  void add(long double term) {
    const long double corrected = term - lost_;
    const long double next = sum_ + corrected;
    lost_ = (next - sum_) - corrected;
    sum_ = next;
  }

  long double value() const { return sum_; }

 private:
  long double sum_ = 0, lost_ = 0;
};

/// The compensated serial sum of `term(0)` to `term(count - 1)`.
template <class Term>
double accurate_sum(index count, Term term) {
  compensated_sum sum;
  for (index i = 0; i < count; ++i) sum.add(term(i));
  return static_cast<double>(sum.value());
}

/// An output whose reference needs more terms than this in all is verified by samples.
inline constexpr double most_terms_verified_in_full = 1 << 24;

/// The reference for a row-major output whose elements each take `terms` terms to compute. If all
/// of them would take too long, it covers the corners and seeded samples of the edges and the
/// interior.
expected_values expect_elements(const char* name, index rows, index columns, index terms,
                                const std::function<double(index row, index column)>& element);

/// The reference for c = (alpha x) y, where "x" is side × depth and "y" is depth × side.
std::function<expected_values(const dataset&)> matrix_product(index side, index depth,
                                                              double alpha);

/// Every element of every output, as they are now.
std::vector<expected_values> all_outputs(workspace& data);

/// What a kernel's outputs hold after one rep.
std::vector<expected_values> expected_outputs(std::string_view kernel, const dataset& initial);

/// Describes the first element that is further off than `tolerance` allows (see `problem`), or
/// returns an empty string.
std::string first_mismatch(workspace& data, const std::vector<expected_values>& expected,
                           double tolerance);

/// RAJAPerf's checksum of the outputs. It does not depend on the number of threads.
long double checksum(workspace& data);

}  // namespace bench
