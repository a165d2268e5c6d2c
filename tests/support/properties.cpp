// RapidCheck is slow to compile, so only this file includes it.
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

#include "tests/support/testing.hpp"

sw::index_t arbitrary(sw::index_t lowest, sw::index_t highest) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

void check_property(const std::function<bool()>& property, int trials) {
  rc::detail::TestParams parameters;
  parameters.seed = 20261225;
  parameters.maxSuccess = full_tests() ? 20 * trials : trials;
  rc::detail::TestListenerAdapter quiet;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_replays;
  const rc::detail::TestResult result = rc::detail::checkTestable(
      [&] { return property(); }, rc::detail::TestMetadata{}, parameters, quiet, no_replays);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  INFO(report.str());
  CHECK(result.is<rc::detail::SuccessResult>());
}
