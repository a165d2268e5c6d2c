// --self-test: does this machine keep the numeric contract?
#pragma once

#include <iosfwd>

#include "bench/driver/machine.hpp"
#include "bench/self_test/check.hpp"

namespace bench::self_test {

/// Runs each check on the machine's device and on one CPU thread, and prints a report. Each line is
/// flushed, so that a crash shows its place. Returns whether all results had the same bits.
bool run_checks(const machine& where, const std::vector<check>& checks, std::ostream& out);

/// The same for every check there is.
bool run_all_checks(const machine& where, std::ostream& out);

}  // namespace bench::self_test
