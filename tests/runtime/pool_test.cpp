#include <atomic>
#include <cstdlib>
#include <new>
#include <numeric>

#include <spanwise/borrow.hpp>
#include <spanwise/copy.hpp>

#include "src/runtime/memory/guarded_pages.hpp"
#include "tests/runtime/counting.hpp"

namespace {
std::atomic<std::size_t> aligned_host_bytes = 0;
}

// The library gets an array's host memory from this form.
void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
  aligned_host_bytes += bytes;
  const auto step = static_cast<std::size_t>(alignment);
  return std::aligned_alloc(step, (bytes / step + 1) * step);
}
// ASan's own forms would not pair with that.
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* memory = operator new(bytes, alignment, std::nothrow);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

TEST_CASE("an array that the host never touches has no host memory") {
  const sw::queue q = fresh_queue();
  const std::size_t host_before = aligned_host_bytes;
  // On these back ends the device's memory is the host's too.
  const std::size_t device_share =
      q.device().kind == sw::backend::cpu || q.device().kind == sw::backend::emulated ? 4000 : 0;
  sw::array<int> x(q, 1000);
  const std::size_t before = q.memory().bytes_in_use;
  sw::fill(q, x.part({0, 10}), 1);
  CHECK(q.memory().bytes_in_use == before + 4000);
  CHECK(q.counters().bytes_to_device == 0);
  CHECK(q.counters().bytes_to_host == 0);
  CHECK(aligned_host_bytes - host_before == device_share);
  // That check sees host memory only beyond this many arrays, as the first have pages of their own.
  std::vector<sw::array<int>> earlier(sw::detail::guarded_pages::most_blocks);
  for (sw::array<int>& one : earlier) (one = sw::array<int>(q, 1)).read_on_host();
  const std::size_t after_those = aligned_host_bytes;
  sw::array<int> y(q, 1000);
  sw::fill(q, y, 1);
  CHECK(aligned_host_bytes - after_those == device_share);
  CHECK(y.read_on_host()(999) == 1);
  CHECK(aligned_host_bytes - after_those == device_share + if_offloaded(4000));
}

TEST_CASE("the pool counts, reuses, reports and gives back its blocks") {
  const sw::queue q = fresh_queue();
  q.trim_memory();
  const sw::memory_statistics before = q.memory();
  const auto address_of = [&](sw::array<int>& values) {
    return sw::borrow_on_stream(q, sw::args(sw::read(values))).get<0>().data();
  };
  const int* first = nullptr;
  {
    sw::array<int> x(q, 33'000'001);
    sw::fill(q, x, 7);
    first = address_of(x);
    CHECK(q.memory().bytes_in_use == before.bytes_in_use + 132'000'004);
    CHECK(q.memory().blocks_in_use == before.blocks_in_use + 1);
    CHECK(q.memory_report().find("132000004 bytes, first used by fill\n") != std::string::npos);
  }
  CHECK(q.memory().bytes_in_use == before.bytes_in_use);
  CHECK(q.memory().peak_bytes_in_use >= 132'000'004);
  CHECK(q.memory().bytes_kept >= 132'000'004);
  CHECK(q.memory_report().find("132000004") == std::string::npos);
  {
    sw::array<int> again(q, 33'000'001);
    CHECK(address_of(again) == first);
    CHECK(again.read_on_host()(33'000'000) == 0);
  }
  const std::size_t kept = q.memory().bytes_kept;
  q.trim_memory();
  CHECK(q.memory().bytes_kept < kept);
}

TEST_CASE("an allocation past the limit is an error with the sizes, and loses nothing") {
  const sw::queue q = fresh_queue();
  auto kept = sw::to_array(q, std::vector(100, 3));
  sw::array<int> large(q, 1000);
  kept.prefetch();
  const std::size_t in_use = q.memory().bytes_in_use;
  q.limit_memory(in_use + 3999);
  check_error(sw::errc::out_of_memory, "copy: cannot allocate 4000 bytes on",
              [&] { sw::copy(q, large.part({0, 100}), kept); });
  check_error(sw::errc::out_of_memory, "the limit is " + std::to_string(in_use + 3999),
              [&] { large.prefetch(); });
  CHECK(to_vector(kept) == std::vector(100, 3));
  q.limit_memory(in_use + 4000);
  sw::copy(q, kept, large.part({0, 100}));
  q.limit_memory(SIZE_MAX);
  CHECK(large.read_on_host()(99) == 3);
}

TEST_CASE("transfers of several staging buffers arrive whole") {
  const sw::queue& q = test_queue();
  std::vector<int> sent(5'300'017), received(sent.size());
  std::iota(sent.begin(), sent.end(), 1);
  sw::array<int> x(q, sent.size());
  sw::copy(q, sent, x);
  sw::copy(q, x, received);
  CHECK((received == sent));
}
