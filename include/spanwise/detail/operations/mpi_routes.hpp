// Finds which addends of a planned scatter go to other ranks, and where each target finds all of
// its own.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

#include <spanwise/detail/collectives/scatter_routes.hpp>
#include <spanwise/detail/operations/mpi.hpp>

namespace spanwise::detail {

using number_pair = std::array<index_t, 2>;
using pairs_by_rank = std::vector<std::vector<number_pair>>;

/// Sends list r to rank r, and returns what each rank sent here.
inline pairs_by_rank all_to_all(MPI_Comm communicator, const pairs_by_rank& lists) {
  const std::size_t ranks = lists.size();
  std::vector<index_t> sent;
  std::vector<int> sent_counts, sent_starts, counts(ranks), starts(ranks);
  for (const auto& list : lists) {
    if (sent.size() + 2 * list.size() > INT_MAX)
      refuse(errc::overflow, "mpi::slot_sums: a rank cannot have 2^30 targets");
    sent_starts.push_back(static_cast<int>(sent.size()));
    sent_counts.push_back(static_cast<int>(2 * list.size()));
    for (const number_pair& pair : list) sent.insert(sent.end(), pair.begin(), pair.end());
  }
  check_mpi(MPI_Alltoall(sent_counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, communicator),
            "MPI_Alltoall");
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<number_pair> received(static_cast<std::size_t>(starts.back() + counts.back()) / 2);
  check_mpi(MPI_Alltoallv(sent.data(), sent_counts.data(), sent_starts.data(), MPI_INT64_T,
                          received.data(), counts.data(), starts.data(), MPI_INT64_T, communicator),
            "MPI_Alltoallv");
  pairs_by_rank result;
  for (std::size_t rank = 0; rank < ranks; ++rank)
    result.emplace_back(received.begin() + starts[rank] / 2,
                        received.begin() + (starts[rank] + counts[rank]) / 2);
  return result;
}

struct shared_routes {
  scatter_entries entries;
  std::vector<index_t> sent;  ///< The places of the addends that go to each rank in turn.
  std::vector<index_t> sent_counts, received_counts;
};

class route_sharing {
 public:
  route_sharing(MPI_Comm communicator, index_t slots, std::span<const index_t> item_numbers,
                std::span<const index_t> target_numbers)
      : communicator_(communicator), slots_(slots), items_(item_numbers), targets_(target_numbers) {
    require_communicator("mpi::slot_sums", communicator);
    check_mpi(MPI_Comm_rank(communicator, &rank_), "MPI_Comm_rank");
    check_mpi(MPI_Comm_size(communicator, &ranks_), "MPI_Comm_size");
  }

  shared_routes share(const scatter_entries& own) {
    check_numbers("item", items_, own.items);
    check_numbers("target", targets_, own.targets());
    throw_together();
    for (const auto& [earlier, later] : meetings(items_))
      complain("the item number ", earlier.number, " is on rank ", earlier.rank, " and on rank ",
               later.rank);
    const pairs_by_rank shared = shared_targets();
    throw_together();

    shared_routes routes;
    pairs_by_rank announced(static_cast<std::size_t>(ranks_));
    for (int rank = 0; rank < ranks_; ++rank) {
      for (const auto& [target, its_target] : shared[rank]) {
        for (const index_t place : own.sources_of(target)) {
          announced[rank].push_back({its_target, order_of(place)});
          routes.sent.push_back(place);
        }
      }
      routes.sent_counts.push_back(std::ssize(announced[rank]));
    }
    std::vector<number_pair> arriving;
    for (const auto& list : all_to_all(communicator_, announced)) {
      arriving.insert(arriving.end(), list.begin(), list.end());
      routes.received_counts.push_back(std::ssize(list));
    }
    routes.entries = merged(own, arriving);
    return routes;
  }

 private:
  struct holder {
    index_t number, rank, index;
    auto operator<=>(const holder&) const = default;
  };

  void complain(const auto&... pieces) {
    if (complaint_.empty()) complaint_ = join({"mpi::slot_sums: ", pieces...});
  }

  /// So that no rank is left waiting.
  void throw_together() {
    int first = complaint_.empty() ? ranks_ : rank_;
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, communicator_),
              "MPI_Allreduce");
    if (first == ranks_) return;
    complaint_.resize(256);
    check_mpi(MPI_Bcast(complaint_.data(), 256, MPI_CHAR, first, communicator_), "MPI_Bcast");
    refuse(errc::invalid_argument, complaint_.c_str());
  }

  void check_numbers(const char* kind, std::span<const index_t> numbers, index_t needed) {
    if (std::ssize(numbers) != needed)
      complain("rank ", rank_, " gave ", numbers.size(), " ", kind, " numbers, but its plan has ",
               needed);
    for (const index_t number : numbers)
      if (number < 0 || number >= INT64_MAX / slots_)
        complain("rank ", rank_, " has the ", kind, " number ", number);
  }

  /// Each number is sent to one rank, which returns the pairs of holders that have it in common.
  std::vector<std::pair<holder, holder>> meetings(std::span<const index_t> numbers) const {
    pairs_by_rank lists(static_cast<std::size_t>(ranks_));
    for (index_t index = 0; index < std::ssize(numbers); ++index)
      lists[numbers[index] % ranks_].push_back({numbers[index], index});
    lists = all_to_all(communicator_, lists);
    std::vector<holder> all;
    for (int rank = 0; rank < ranks_; ++rank)
      for (const auto& [number, index] : lists[rank]) all.push_back({number, rank, index});
    std::ranges::sort(all);
    std::vector<std::pair<holder, holder>> found;
    for (auto first = all.begin(); first != all.end(); ++first)
      for (auto second = first + 1; second != all.end() && second->number == first->number;
           ++second) {
        found.emplace_back(*first, *second);
        if (second->rank == first->rank) return found;  // A fault, of which one is enough.
      }
    return found;
  }

  /// For each other rank, the indices that their common targets have here and there.
  pairs_by_rank shared_targets() {
    pairs_by_rank told(static_cast<std::size_t>(ranks_)), shared = told;
    for (const auto& [one, other] : meetings(targets_)) {
      if (one.rank == other.rank)
        complain("rank ", one.rank, " has the target number ", one.number, " twice");
      told[one.rank].push_back({one.index, other.index * ranks_ + other.rank});
      told[other.rank].push_back({other.index, one.index * ranks_ + one.rank});
    }
    for (const auto& list : all_to_all(communicator_, told))
      for (const auto& [target, partner] : list)
        shared[partner % ranks_].push_back({target, partner / ranks_});
    return shared;
  }

  index_t order_of(index_t place) const {
    return items_[place % std::ssize(items_)] * slots_ + place / std::ssize(items_);
  }

  /// `arriving` has the target and the order of each addend of another rank.
  scatter_entries merged(const scatter_entries& own,
                         const std::vector<number_pair>& arriving) const {
    std::vector<std::array<index_t, 3>> others;
    others.reserve(arriving.size());
    for (const auto& [target, order] : arriving)
      others.push_back({target, order, own.items * slots_ + std::ssize(others)});
    std::ranges::sort(others);

    scatter_entries all{own.items, {0}, {}};
    std::vector<number_pair> run;
    auto other = others.begin();
    for (index_t target = 0; target < own.targets(); ++target, run.clear()) {
      for (const index_t place : own.sources_of(target)) run.push_back({order_of(place), place});
      for (; other != others.end() && (*other)[0] == target; ++other)
        run.push_back({(*other)[1], (*other)[2]});
      std::ranges::sort(run);
      for (const number_pair& entry : run) all.sources.push_back(entry[1]);
      all.starts.push_back(std::ssize(all.sources));
    }
    return all;
  }

  MPI_Comm communicator_;
  index_t slots_;
  std::span<const index_t> items_, targets_;
  int rank_ = 0, ranks_ = 1;
  std::string complaint_;
};

}  // namespace spanwise::detail
