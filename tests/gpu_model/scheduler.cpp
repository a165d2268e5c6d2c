#include "tests/gpu_model/scheduler.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <random>
#include <vector>

namespace gpu_model {
namespace {

constexpr int teams_in_flight = 6, warp_size = 32;
constexpr std::size_t stack_bytes = std::size_t{64} << 10;

struct meeting {
  int arrived = 0;
  int times_met = 0;
};

struct fibre {
  ucontext_t context;
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  const meeting* waits_at = nullptr;
  int times_met_before = 0;
  bool finished = true;
  unsigned char offered[128];

  bool can_run() const {
    return !finished && (waits_at == nullptr || waits_at->times_met != times_met_before);
  }
};

struct alignas(128) line {
  unsigned char bytes[128];
};

struct team {
  std::int64_t number = 0;
  int unfinished = 0;
  std::vector<fibre> fibres;
  meeting everyone;
  std::array<meeting, 32> groups, wavefronts;
  std::map<const void*, std::vector<line>> memory;
};

ucontext_t scheduler;
team* running_team;
int running_thread;
const std::function<void(std::int64_t, int)>* running_work;

fibre& self() { return running_team->fibres[running_thread]; }

void meet(meeting& place, int expected) {
  if (++place.arrived == expected) {
    place = {0, place.times_met + 1};
    return;
  }
  self().waits_at = &place;
  self().times_met_before = place.times_met;
  yield();
  self().waits_at = nullptr;
}

void run_fibre() {
  (*running_work)(running_team->number, running_thread);
  self().finished = true;
  --running_team->unfinished;
}

void start(team& slot, std::int64_t number, std::size_t scratch_bytes) {
  slot.number = number;
  slot.unfinished = static_cast<int>(slot.fibres.size());
  slot.memory.clear();
  running_team = &slot;
  team_memory(nullptr, scratch_bytes);
  for (fibre& thread : slot.fibres) {
    thread.context.uc_stack = {.ss_sp = thread.stack.get(), .ss_flags = 0, .ss_size = stack_bytes};
    thread.context.uc_link = &scheduler;
    makecontext(&thread.context, run_fibre, 0);
    thread.finished = false;
  }
}

/// Gives each thread that can run one turn, in one direction or the other.
void advance(team& slot, bool backwards) {
  const int threads = static_cast<int>(slot.fibres.size());
  bool any_ran = false;
  running_team = &slot;
  for (int i = 0; i < threads; ++i) {
    running_thread = backwards ? threads - 1 - i : i;
    if (!self().can_run()) continue;
    swapcontext(&scheduler, &self().context);
    any_ran = true;
  }
  if (any_ran) return;
  std::puts("a team's threads are waiting for others that will never arrive");
  std::abort();
}

}  // namespace

void run_teams(std::int64_t teams, int threads, std::size_t scratch_bytes,
               const std::function<void(std::int64_t, int)>& work) {
  static std::minstd_rand random(1);
  running_work = &work;
  std::vector<team> slots(static_cast<std::size_t>(std::min<std::int64_t>(teams, teams_in_flight)));
  std::int64_t started = 0;
  for (team& slot : slots) {
    slot.fibres.resize(static_cast<std::size_t>(threads));
    for (fibre& thread : slot.fibres) getcontext(&thread.context);
    start(slot, teams - ++started, scratch_bytes);
  }
  for (std::int64_t finished = 0; finished < teams;) {
    team& slot = slots[random() % slots.size()];
    if (slot.unfinished == 0) continue;
    advance(slot, random() % 2 == 0);
    if (slot.unfinished != 0) continue;
    ++finished;
    if (started < teams) start(slot, teams - ++started, scratch_bytes);
  }
}

std::int64_t team_number() { return running_team->number; }

int thread_number() { return running_thread; }

void barrier() { meet(running_team->everyone, static_cast<int>(running_team->fibres.size())); }

void yield() { swapcontext(&self().context, &scheduler); }

void warp_barrier() { meet(running_team->groups[running_thread / warp_size], warp_size); }

unsigned holding_same_byte(std::uint8_t byte) {
  self().offered[0] = byte;
  warp_barrier();
  unsigned same = 0;
  for (int lane = 0; lane < warp_size; ++lane)
    if (running_team->fibres.at(running_thread / warp_size * warp_size + lane).offered[0] == byte)
      same |= 1U << lane;
  warp_barrier();
  return same;
}

void shuffle(void* value, std::size_t bytes, int source, unsigned members) {
  const int group = running_thread / warp_size;
  std::memcpy(self().offered, value, bytes);
  meet(running_team->groups[group], std::popcount(members));
  std::memcpy(value,
              running_team->fibres.at(group * warp_size + (source & (warp_size - 1))).offered,
              bytes);
  meet(running_team->groups[group], std::popcount(members));
}

unsigned ballot(bool vote) {
  unsigned votes = (vote ? 1U : 0U) << running_thread % warp_size;
  for (int distance = 1; distance < warp_size; distance *= 2) {
    unsigned others = votes;
    shuffle(&others, sizeof others, running_thread ^ distance, ~0U);
    votes |= others;
  }
  return votes;
}

void once_per_wavefront(const std::function<void()>& step) {
  meeting& place = running_team->wavefronts[running_thread / wavefront_size];
  if (place.arrived == wavefront_size - 1) step();
  meet(place, wavefront_size);
}

void* team_memory(const void* key, std::size_t bytes) {
  std::vector<line>& memory = running_team->memory[key];
  if (memory.empty()) {
    memory.resize(bytes / sizeof(line) + 1);
    std::memset(memory.data(), 0xdb, memory.size() * sizeof(line));
  }
  return memory.data();
}

}  // namespace gpu_model
