// Computations whose results the numeric contract fixes to the last bit.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <spanwise/queue.hpp>

namespace bench::self_test {

/// Narrower results are widened, which loses nothing.
using results = std::vector<double>;

struct check {
  std::string name;
  std::function<results(const spanwise::queue&)> compute;
};

/// Seeded values of both signs, with magnitudes below 2^e for an e from `lowest` to `highest`.
std::vector<double> varied(std::int64_t count, std::uint64_t seed, int lowest, int highest);

std::vector<check> kernel_checks();
std::vector<check> math_checks();
std::vector<check> gemm_checks(const spanwise::queue& tested);
std::vector<check> blas_checks(const spanwise::queue& tested);

}  // namespace bench::self_test
