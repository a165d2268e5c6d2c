#pragma once

#include "bench/driver/options.hpp"
#include "bench/driver/plan.hpp"

namespace bench {

/// Verifies and times a job's contenders for one pass. A wrong result or an error is recorded in
/// the contender, so that the rest of the run is not lost.
void measure(job& work, const options& settings);

}  // namespace bench
