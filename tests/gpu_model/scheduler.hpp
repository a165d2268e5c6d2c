// A model of a GPU's threads: fibres that switch only where they wait.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace gpu_model {

inline constexpr int wavefront_size = 64;

/// Starts teams from the last to the first, and keeps several in flight. Aborts if a team's threads
/// wait for each other for ever.
void run_teams(std::int64_t teams, int threads, std::size_t scratch_bytes,
               const std::function<void(std::int64_t team, int thread)>& work);

// For the running thread.

std::int64_t team_number();
int thread_number();
void barrier();
void warp_barrier();
void yield();
/// A bit for each thread of this thread's group of 32 that passed the same byte.
unsigned holding_same_byte(std::uint8_t byte);
/// Exchanges values among the `members` of this thread's group of 32.
void shuffle(void* value, std::size_t bytes, int source, unsigned members);
/// A bit for each thread of this thread's group.
unsigned ballot(bool vote);
/// Waits for the rest of this thread's wavefront. The last to arrive calls `step`.
void once_per_wavefront(const std::function<void()>& step);
/// This team's memory for `key`, which starts as garbage. A null key gives its scratch.
void* team_memory(const void* key, std::size_t bytes);

}  // namespace gpu_model
