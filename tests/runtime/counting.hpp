// For tests that count launches and bytes.
#pragma once

#include "tests/support/testing.hpp"

/// A queue of the tested kind, with counters at zero.
inline sw::queue fresh_queue() { return sw::queue(test_queue().device().kind); }

/// A sanitizer's checks keep the optimiser from seeing that a body writes a whole element.
inline constexpr bool sees_whole_writes =
#ifdef __clang__
    !__has_feature(address_sanitizer);
#else
    true;
#endif

/// A CPU queue moves nothing.
inline sw::index_t if_offloaded(sw::index_t bytes) {
  return test_queue().device().kind == sw::backend::cpu ? 0 : bytes;
}
