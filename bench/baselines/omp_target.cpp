// Base_OMPTarget: standard OpenMP offload, launched by the OpenMP runtime.
#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "bench/baselines/all.hpp"
#include "bench/baselines/phased_teams.hpp"

// No unnamed namespace: Clang names a kernel after its function, and numbers the lambdas of
// functions without linkage differently on the host and the device.
namespace bench::baseline::omp_target {

constexpr int device = 0;
constexpr int team_size = 256;

void* allocate(std::size_t bytes) {
  void* data = omp_target_alloc(bytes, device);
  if (data == nullptr) {
    throw std::runtime_error(fmt::format("omp_target_alloc could not allocate {} bytes", bytes));
  }
  return data;
}

void transfer(void* to, const void* from, std::size_t bytes, int to_device, int from_device) {
  if (omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) != 0) {
    throw std::runtime_error(fmt::format("omp_target_memcpy could not copy {} bytes", bytes));
  }
}

constexpr memory_space device_space{allocate, [](void* data) { omp_target_free(data, device); },
                                    [](void* to, const void* from, std::size_t bytes) {
                                      transfer(to, from, bytes, device, omp_get_initial_device());
                                    },
                                    [](void* to, const void* from, std::size_t bytes) {
                                      transfer(to, from, bytes, omp_get_initial_device(), device);
                                    },
                                    [] {}};

// A loop over plain pointers passes them as kernel arguments, but a closure would cost an
// allocation and a copy on every launch. So it travels as words.
template <class Body, class Region>
auto with_words_of(const Body& body, Region region) {
  constexpr std::size_t count = sizeof(Body) / sizeof(std::uint64_t);
  return std::apply(region, __builtin_bit_cast(std::array<std::uint64_t, count>, body));
}

template <class Body, class... Word>
Body from_words(Word... word) {
  return __builtin_bit_cast(Body, std::array<std::uint64_t, sizeof...(Word)>{word...});
}

template <class Body, class... Word>
void run_loop(index n, Word... word) {
#pragma omp target teams distribute parallel for device(device) thread_limit(team_size)
  for (index i = 0; i < n; ++i) from_words<Body>(word...)(i);
}

template <class Term, class... Word>
double run_sum(index n, Word... word) {
  double total = 0;
#pragma omp target teams distribute parallel for device(device) thread_limit(team_size) \
    reduction(+ : total)
  for (index i = 0; i < n; ++i) total += from_words<Term>(word...)(i);
  return total;
}

template <class Scratch, int Threads, class Body, class... Word>
void run_teams(index teams, Word... word) {
#pragma omp target teams distribute device(device) thread_limit(Threads)
  for (index team = 0; team < teams; ++team) {
    Scratch scratch;
#pragma omp parallel
    from_words<Body>(word...)(team, scratch);
  }
}

struct loops {
  using team_kernels = phased_team_kernels<loops>;

  template <class Body>
  static void for_each(index n, Body body) {
    with_words_of(body, [n](auto... word) { run_loop<Body>(n, word...); });
  }

  template <class Body>
  static void for_each(index rows, index columns, Body body) {
    for_each(rows * columns, [=](index i) { body(i / columns, i % columns); });
  }

  template <class Body>
  static void for_each(index planes, index rows, index columns, Body body) {
    for_each(planes * rows, columns,
             [=](index line, index k) { body(line / rows, line % rows, k); });
  }

  template <class Scratch, int Threads, class Body>
  static void run(index teams, Body body) {
    with_words_of(body,
                  [teams](auto... word) { run_teams<Scratch, Threads, Body>(teams, word...); });
  }

  template <class Step>
  static void phase(int nx, int ny, Step step) {
    for (int i = omp_get_thread_num(); i < nx * ny; i += omp_get_num_threads())
      step(i % nx, i / nx);
#pragma omp barrier
  }

  static void atomic_add(double& target, double value) {
#pragma omp atomic
    target += value;
  }

  template <class Term>
  static double sum(index n, Term term) {
    return with_words_of(term, [n](auto... word) { return run_sum<Term>(n, word...); });
  }

  static double sum_of_array(index n, const double* x) {
    return sum(n, [x](index i) { return x[i]; });
  }

  static int_summary sum_min_max(index n, const int* v) {
    int total = 0, least = INT_MAX, most = INT_MIN;
#pragma omp target teams distribute parallel for device(device) thread_limit(team_size) \
    is_device_ptr(v) reduction(+ : total) reduction(min : least) reduction(max : most)
    for (index i = 0; i < n; ++i) {
      total += v[i];
      least = v[i] < least ? v[i] : least;
      most = v[i] > most ? v[i] : most;
    }
    return {total, least, most};
  }

  // OpenMP has no scan across teams. Threads total short runs, the totals are scanned in the same
  // way, and each thread then calls `store(i, sum of the terms before i)` along its run.
  static constexpr index run_length = 32;

  template <class T, class Term, class Store>
  static void scan_runs(index n, T* totals, Term term, Store store) {
    const index runs = divide_rounding_up(n, run_length);
    if (runs > 1) {
      for_each(runs, [=](index run) {
        T total = 0;
        for (index i = run * run_length; i < n && i < (run + 1) * run_length; ++i) total += term(i);
        totals[run] = total;
      });
      scan_in_place(runs, totals);
    }
    for_each(runs, [=](index run) {
      T before = runs > 1 ? totals[run] : 0;
      for (index i = run * run_length; i < n && i < (run + 1) * run_length; ++i) {
        const T value = term(i);
        store(i, before);
        before += value;
      }
    });
  }

  // The next level's totals follow the n values.
  template <class T>
  static void scan_in_place(index n, T* values) {
    scan_runs(
        n, values + n, [values](index i) { return values[i]; },
        [values](index i, T before) { values[i] = before; });
  }

  // Room for every level of totals, or for a histogram. Kept between reps, and until the program
  // ends: the OpenMP runtime may be gone before a static object is destroyed.
  template <class T>
  static T* scratch_for(index n) {
    static void* data = nullptr;
    static index length = 0;
    const index needed = n / (run_length - 1) + 64;
    if (needed > length) {
      omp_target_free(std::exchange(data, allocate(needed * sizeof(T))), device);
      length = needed;
    }
    return static_cast<T*>(data);
  }

  static void exclusive_scan(index n, const double* x, double* y) {
    scan_runs(
        n, scratch_for<double>(n), [x](index i) { return x[i]; },
        [y](index i, double before) { y[i] = before; });
  }

  static index list_negatives(index n, const double* x, int* list) {
    index* count = scratch_for<index>(n);
    scan_runs(
        n, count + 1, [x](index i) -> index { return x[i] < 0; },
        [=](index i, index before) {
          if (x[i] < 0) list[before] = static_cast<int>(i);
          if (i == n - 1) *count = before + (x[i] < 0);
        });
    index result = 0;
    device_space.download(&result, count, sizeof(result));
    return result;
  }

  static void histogram(index n, const index* bins, std::uint64_t* counts) {
    constexpr index items_per_team = index{32} * team_size;
    struct team_counts {
      unsigned of[histogram_bins];
    };
    auto* totals = scratch_for<std::uint64_t>(0);
    std::fill_n(counts, histogram_bins, 0);
    device_space.upload(totals, counts, histogram_bins * sizeof(*counts));
    run<team_counts, team_size>(
        divide_rounding_up(n, items_per_team), [=](index team, team_counts& shared) {
          const index first = team * items_per_team;
          phase(histogram_bins, 1, [&](int bin, int) { shared.of[bin] = 0; });
          phase(static_cast<int>(n - first < items_per_team ? n - first : items_per_team), 1,
                [&](int i, int) {
#pragma omp atomic
                  ++shared.of[bins[first + i]];
                });
          phase(histogram_bins, 1, [&](int bin, int) {
#pragma omp atomic
            totals[bin] += shared.of[bin];
          });
        });
    device_space.download(counts, totals, histogram_bins * sizeof(*counts));
  }
};

const registration base_omp_target(all<loops>("Base_OMPTarget", site::device, device_space));

}  // namespace bench::baseline::omp_target
