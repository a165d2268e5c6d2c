// What every test file needs.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <spanwise/array.hpp>

namespace sw = spanwise;

/// The CPU, or the build's accelerator if the program was given --accelerator.
const sw::queue& test_queue();

/// Whether the long forms of slow tests should run.
bool full_tests();

/// Whether to try sizes past 2^31, which take seconds: in a cpu build, or with the full tests.
bool large_tests();

/// Prints why the current test does nothing here. The caller then returns.
void skip_because(const std::string& reason);

/// Fails unless `action` throws an `sw::error` with this code and with `fragment` in its message.
void check_error(sw::errc code, const std::string& fragment, const std::function<void()>& action);

/// A number from `lowest` to `highest`, both included. Only inside `check_property`.
sw::index_t arbitrary(sw::index_t lowest, sw::index_t highest);

/// Runs `property` on seeded choices of `arbitrary`. If it returns false, the test fails and shows
/// the smallest such choices that RapidCheck finds.
void check_property(const std::function<bool()>& property, int trials = 100);

/// Seeded values of both signs and many magnitudes, so that a changed order of sums shows.
std::vector<double> varied_values(sw::index_t count, std::uint64_t seed = 1);

template <class T, int Rank, class Layout>
std::vector<T> to_vector(const sw::array<T, Rank, Layout>& values) {
  const T* const first = values.read_on_host().data();
  return {first, first + values.size()};
}
