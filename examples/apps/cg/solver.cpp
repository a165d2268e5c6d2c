// The bits are the same everywhere for two reasons: a row adds its products in the order of their
// global columns, wherever those live, and every dot product is a reproducible sum.
#include "examples/apps/cg/solver.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include <spanwise/lists.hpp>
#include <spanwise/mpi.hpp>

namespace {

using sw::index_t;
using vector = sw::array<double>;

/// Where a rank keeps a vector's elements: its own first, then ghosts of those that its rows need.
struct local_numbering {
  explicit local_numbering(const matrix_rows& rows) : partition{rows.size, 0} {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &partition.ranks);
    first = partition.first_row(rank);
    owned = partition.first_row(rank + 1) - first;
    for (const index_t column : rows.columns)
      if (!owns(column)) ghosts.push_back(column);
    std::ranges::sort(ghosts);
    ghosts.erase(std::unique(ghosts.begin(), ghosts.end()), ghosts.end());
  }

  bool owns(index_t global) const { return global >= first && global < first + owned; }
  int ghosts_before(index_t global) const {
    return static_cast<int>(std::ranges::lower_bound(ghosts, global) - ghosts.begin());
  }
  std::vector<index_t> local(std::vector<index_t> indices) const {
    for (index_t& index : indices)
      index = owns(index) ? index - first : owned + ghosts_before(index);
    return indices;
  }

  row_partition partition;
  int rank = 0;
  index_t first = 0, owned = 0;
  std::vector<index_t> ghosts;
};

/// Each rank tells the owners which of their elements it needs.
sw::mpi::exchange<double> plan_halo(const sw::queue& q, const local_numbering& here, vector& p) {
  const int ranks = here.partition.ranks;
  std::vector<int> needs(ranks), need_at(ranks), gives(ranks), give_at(ranks + 1);
  for (int other = 0; other < ranks; ++other) {
    need_at[other] = here.ghosts_before(here.partition.first_row(other));
    needs[other] = here.ghosts_before(here.partition.first_row(other + 1)) - need_at[other];
  }
  MPI_Alltoall(needs.data(), 1, MPI_INT, gives.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::partial_sum(gives.begin(), gives.end(), give_at.begin() + 1);
  std::vector<index_t> wanted(give_at.back());
  MPI_Alltoallv(here.ghosts.data(), needs.data(), need_at.data(), MPI_INT64_T, wanted.data(),
                gives.data(), give_at.data(), MPI_INT64_T, MPI_COMM_WORLD);
  wanted = here.local(wanted);

  sw::mpi::exchange<double> halo(q, MPI_COMM_WORLD);
  for (int other = 0; other < ranks; ++other) {
    const std::span asked(wanted.data() + give_at[other], gives[other]);
    const index_t ghost = here.owned + need_at[other];
    if (gives[other] > 0) halo.send(sw::picked(p, sw::index_list(q, asked, here.owned)), other);
    if (needs[other] > 0) halo.receive(p.part({ghost, ghost + needs[other]}), other);
  }
  return halo;
}

/// The matrix on the device, with the vector that it multiplies.
class distributed_matrix {
 public:
  distributed_matrix(const sw::queue& q, const matrix_rows& rows, const local_numbering& here)
      : p(q, here.owned + std::ssize(here.ghosts)),
        q_(q),
        offsets_(q, rows.offsets),
        columns_(sw::to_array(q, here.local(rows.columns))),
        values_(sw::to_array(q, rows.values)),
        halo_(plan_halo(q, here, p)) {}

  /// Sets `product` to A p, and returns p . A p.
  double multiply(vector& product) {
    halo_.run();
    sw::reproducible_accumulator curvature;
    sw::launch(
        q_,
        sw::args(sw::overwrite(sw::elements(product)), sw::read(sw::segments(values_, offsets_)),
                 sw::read(sw::segments(columns_, offsets_)), sw::read(p),
                 sw::reduce(sw::reproducible_sum, curvature)),
        [](index_t row, double& out, auto values, auto columns, auto in, auto total) {
          double sum = 0;
          for (index_t k = 0; k < values.size(); ++k) sum += values(k) * in(columns(k));
          out = sum;
          total += in(row)*sum;
        });
    return sw::mpi::all_reduce(MPI_COMM_WORLD, curvature);
  }

  /// A times a vector, of which each rank gives its own elements.
  std::vector<double> times(const std::vector<double>& own) {
    std::ranges::copy(own, p.update_on_host().data());
    vector product(q_, own.size());
    multiply(product);
    const std::span<const double> result = product.read_on_host();
    return {result.begin(), result.end()};
  }

  vector p;

 private:
  sw::queue q_;
  sw::offset_list offsets_;
  sw::array<index_t> columns_;
  vector values_;
  sw::mpi::exchange<double> halo_;
};

/// The sum of the squares of r, each element divided by its diagonal.
double balanced_squares(const sw::queue& q, const vector& r, const vector& diagonal) {
  sw::reproducible_accumulator sum;
  sw::launch(q,
             sw::args(sw::read(sw::elements(r)), sw::read(sw::elements(diagonal)),
                      sw::reduce(sw::reproducible_sum, sum)),
             [](auto, double ri, double di, auto total) { total += (ri / di) * (ri / di); });
  return sw::mpi::all_reduce(MPI_COMM_WORLD, sum);
}

/// Returns x, and fills in the iterations.
std::vector<double> iterate(const sw::queue& q, distributed_matrix& a, const vector& diagonal,
                            const std::vector<double>& b, outcome& result) {
  const auto p = a.p.part({0, std::ssize(b)});
  vector x(q, b.size()), r = sw::to_array(q, b), ap(q, b.size());
  const double first_zz = balanced_squares(q, r, diagonal);
  double step = 0, last_rz = 0, goal = 0,
         balanced_goal = balanced_tolerance * balanced_tolerance * first_zz;
  for (;; ++result.iterations) {
    sw::reproducible_accumulator sums[2];
    sw::launch(q,
               sw::args(sw::update(sw::elements(x)), sw::update(sw::elements(r)),
                        sw::read(sw::elements(p)), sw::read(sw::elements(ap)),
                        sw::read(sw::elements(diagonal)), sw::reduce(sw::reproducible_sum, sums[0]),
                        sw::reduce(sw::reproducible_sum, sums[1])),
               [step](auto, double& xi, double& ri, double pi, double api, double di, auto r_dot_r,
                      auto r_dot_z) {
                 xi += step * pi;
                 ri -= step * api;
                 r_dot_r += ri * ri;
                 r_dot_z += ri * (ri / di);
               });
    sw::mpi::all_reduce(MPI_COMM_WORLD, sums);
    const double rr = sums[0].value(), rz = sums[1].value();
    if (result.iterations == 0) goal = tolerance * tolerance * rr;
    if (result.iterations == most_iterations) break;
    if (rr <= goal) {
      if (balanced_squares(q, r, diagonal) <= balanced_goal) break;
      balanced_goal = tolerance * tolerance * first_zz;
    }

    const double kept = result.iterations == 0 ? 0 : rz / last_rz;
    sw::launch(q,
               sw::args(sw::update(sw::elements(p)), sw::read(sw::elements(r)),
                        sw::read(sw::elements(diagonal))),
               [kept](auto, double& pi, double ri, double di) { pi = ri / di + kept * pi; });
    step = rz / a.multiply(ap);
    last_rz = rz;
    result.broke_down = !(step > 0 && std::isfinite(step));
    if (result.broke_down) break;
  }
  const std::span<const double> solution = x.read_on_host();
  return {solution.begin(), solution.end()};
}

/// SplitMix64's finaliser.
std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

double relative_distance(const std::vector<double>& from, const std::vector<double>& to) {
  sw::reproducible_accumulator sums[2];
  for (std::size_t i = 0; i < to.size(); ++i) {
    sums[0].add((from[i] - to[i]) * (from[i] - to[i]));
    sums[1].add(to[i] * to[i]);
  }
  sw::mpi::all_reduce(MPI_COMM_WORLD, sums);
  return std::sqrt(sums[0].value() / sums[1].value());
}

}  // namespace

outcome solve(const sw::queue& q, const matrix_rows& rows) {
  const local_numbering here(rows);
  distributed_matrix a(q, rows, here);
  std::vector<double> known(here.owned), diagonal(here.owned);
  for (index_t i = 0; i < here.owned; ++i) {
    known[i] = static_cast<double>(scrambled(here.first + i + 1) >> 11) * 0x1p-53 + 0.5;
    for (index_t k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k)
      if (rows.columns[k] == here.first + i) diagonal[i] = rows.values[k];
  }

  outcome result;
  const std::vector<double> b = a.times(known);
  const std::vector<double> x = iterate(q, a, sw::to_array(q, diagonal), b, result);
  const std::vector<double> ax = a.times(x);
  const auto balanced = [&](std::vector<double> values) {
    std::ranges::transform(values, diagonal, values.begin(), std::divides());
    return values;
  };
  result.residual = relative_distance(ax, b);
  result.balanced_residual = relative_distance(balanced(ax), balanced(b));
  result.error = relative_distance(x, known);
  for (index_t i = 0; i < here.owned; ++i)
    result.digest += scrambled(scrambled(here.first + i) ^ std::bit_cast<std::uint64_t>(x[i]));
  MPI_Allreduce(MPI_IN_PLACE, &result.digest, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return result;
}
