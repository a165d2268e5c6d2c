// Base_Seq and Base_OpenMP.
#include <omp.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "bench/baselines/all.hpp"
#include "bench/baselines/particles.hpp"
#include "bench/baselines/phased_teams.hpp"

namespace bench::baseline {
namespace {

// What the two have in common: one thread runs a whole team.
template <class Loops>
struct host_loops {
  using team_kernels = phased_team_kernels<Loops>;

  template <class Scratch, int Threads, class Body>
  static void run(index teams, Body body) {
    Loops::for_each(teams, [body](index team) {
      Scratch scratch;
      body(team, scratch);
    });
  }

  template <class Step>
  static void phase(int nx, int ny, Step step) {
    for (int y = 0; y < ny; ++y) {
      for (int x = 0; x < nx; ++x) step(x, y);
    }
  }

  static double sum_of_array(index n, const double* x) {
    return Loops::sum(n, [x](index i) { return x[i]; });
  }

 private:
  friend Loops;
  host_loops() = default;
};

// Lists the negatives among x[begin, end), and returns the end of the list.
int* list_negatives_between(index begin, index end, const double* x, int* list) {
  // Signs are random, so a branch would be mispredicted. Stop at the last negative, because every
  // turn stores.
  while (end > begin && !(x[end - 1] < 0)) --end;
  for (index i = begin; i < end; ++i) {
    *list = static_cast<int>(i);
    list += x[i] < 0;
  }
  return list;
}

struct serial_loops : host_loops<serial_loops> {
  template <class Body>
  static void for_each(index n, Body body) {
    for (index i = 0; i < n; ++i) body(i);
  }

  template <class Body>
  static void for_each(index rows, index columns, Body body) {
    for (index i = 0; i < rows; ++i) {
      for (index j = 0; j < columns; ++j) body(i, j);
    }
  }

  template <class Body>
  static void for_each(index planes, index rows, index columns, Body body) {
    for (index i = 0; i < planes; ++i) {
      for_each(rows, columns, [&](index j, index k) { body(i, j, k); });
    }
  }

  static void atomic_add(double& target, double value) { target += value; }

  template <class Term>
  static double sum(index n, Term term) {
    double total = 0;
    for (index i = 0; i < n; ++i) total += term(i);
    return total;
  }

  static int_summary sum_min_max(index n, const int* v) {
    int_summary all;
    for (index i = 0; i < n; ++i)
      all = {all.sum + v[i], std::min(all.min, v[i]), std::max(all.max, v[i])};
    return all;
  }

  static index list_negatives(index n, const double* x, int* list) {
    return list_negatives_between(0, n, x, list) - list;
  }

  static void histogram(index n, const index* bins, std::uint64_t* counts) {
    std::fill_n(counts, histogram_bins, 0);
    for (index i = 0; i < n; ++i) ++counts[bins[i]];
  }

  static void exclusive_scan(index n, const double* x, double* y) {
    std::exclusive_scan(x, x + n, y, 0.0);
  }
};

struct openmp_loops : host_loops<openmp_loops> {
  template <class Body>
  static void for_each(index n, Body body) {
#pragma omp parallel for firstprivate(body)
    for (index i = 0; i < n; ++i) body(i);
  }

  template <class Body>
  static void for_each(index rows, index columns, Body body) {
#pragma omp parallel for firstprivate(body, columns)
    for (index i = 0; i < rows; ++i) {
      for (index j = 0; j < columns; ++j) body(i, j);
    }
  }

  template <class Body>
  static void for_each(index planes, index rows, index columns, Body body) {
#pragma omp parallel for collapse(2) firstprivate(body, columns)
    for (index i = 0; i < planes; ++i) {
      for (index j = 0; j < rows; ++j) {
        for (index k = 0; k < columns; ++k) body(i, j, k);
      }
    }
  }

  static void atomic_add(double& target, double value) {
#pragma omp atomic
    target += value;
  }

  template <class Term>
  static double sum(index n, Term term) {
    double total = 0;
#pragma omp parallel for simd reduction(+ : total) firstprivate(term)
    for (index i = 0; i < n; ++i) total += term(i);
    return total;
  }

  static int_summary sum_min_max(index n, const int* v) {
    int total = 0, least = INT_MAX, most = INT_MIN;
#pragma omp parallel for reduction(+ : total) reduction(min : least) reduction(max : most)
    for (index i = 0; i < n; ++i) {
      total += v[i];
      least = std::min(least, v[i]);
      most = std::max(most, v[i]);
    }
    return {total, least, most};
  }

  // Each thread totals its share of [0, n), then finishes it given the total of those before it.
  template <class T, class Total, class Finish>
  static T in_two_passes(index n, Total total_of, Finish finish) {
    std::vector<T> totals(omp_get_max_threads());
#pragma omp parallel
    {
      const index thread = omp_get_thread_num(), threads = omp_get_num_threads();
      const index begin = n * thread / threads, end = n * (thread + 1) / threads;
      totals[thread] = total_of(begin, end);
#pragma omp barrier
      finish(begin, end, std::accumulate(totals.begin(), totals.begin() + thread, T{}));
    }
    return std::accumulate(totals.begin(), totals.end(), T{});
  }

  static index list_negatives(index n, const double* x, int* list) {
    return in_two_passes<index>(
        n,
        [=](index begin, index end) {
          return std::count_if(x + begin, x + end, [](double v) { return v < 0; });
        },
        [=](index begin, index end, index before) {
          list_negatives_between(begin, end, x, list + before);
        });
  }

  static void histogram(index n, const index* bins, std::uint64_t* counts) {
    std::uint64_t sums[histogram_bins] = {};
#pragma omp parallel for reduction(+ : sums[ : histogram_bins])
    for (index i = 0; i < n; ++i) ++sums[bins[i]];
    std::copy_n(sums, histogram_bins, counts);
  }

  static void exclusive_scan(index n, const double* x, double* y) {
    const auto total_of = [x](index begin, index end) {
      double total = 0;
#pragma omp simd reduction(+ : total)
      for (index i = begin; i < end; ++i) total += x[i];
      return total;
    };
    in_two_passes<double>(n, total_of, [=](index begin, index end, double before) {
      std::exclusive_scan(x + begin, x + end, y + begin, before);
    });
  }
};

const registration base_seq(all<serial_loops>("Base_Seq", site::host, host_space));
const registration base_openmp(all<openmp_loops>("Base_OpenMP", site::host, host_space));

void stable_sort_pairs(index n, const std::uint32_t* keys, const std::uint32_t* values,
                       std::uint32_t* sorted_keys, std::uint32_t* sorted_values) {
  std::vector<std::pair<std::uint32_t, index>> placed(n);  // Positions break the ties.
  for (index i = 0; i < n; ++i) placed[i] = {keys[i], i};
  std::sort(placed.begin(), placed.end());
  for (index i = 0; i < n; ++i) {
    sorted_keys[i] = placed[i].first;
    sorted_values[i] = values[placed[i].second];
  }
}

const registration particles_seq(particles_and_math<serial_loops>("Base_Seq", site::host,
                                                                  host_space,
                                                                  sort_pairs<stable_sort_pairs>));
const registration particles_openmp(particles_and_math<openmp_loops>("Base_OpenMP", site::host,
                                                                     host_space, nullptr));

}  // namespace
}  // namespace bench::baseline
