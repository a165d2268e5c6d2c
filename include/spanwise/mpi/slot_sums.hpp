// These sums reach across ranks, as the forces on the nodes of a divided mesh do.
#pragma once

#include <spanwise/detail/operations/mpi_routes.hpp>
#include <spanwise/mpi/exchange.hpp>
#include <spanwise/slot_sums.hpp>

namespace spanwise::mpi {

/// These are `sw::slot_sums` whose targets several ranks may have. The ranks exchange addends, not
/// partial sums, and each adds them by ascending item number and then slot. So every copy of a
/// target gets the bits that one rank would give it, however the items are shared.
template <class T, int Slots>
class slot_sums : public detail::slot_storage<T> {
 public:
  /// `plan` is for this rank's own items and targets. The two lists give each of those its number
  /// among all ranks'. The call is collective. It throws on every rank if a list has the wrong
  /// length, a number is negative, an item's number comes twice, or a rank has a target twice.
  slot_sums(const queue& home, MPI_Comm communicator, const scatter_plan<Slots>& plan,
            std::span<const index_t> item_numbers, std::span<const index_t> target_numbers,
            route way = route::automatic)
      : slot_sums(home, communicator, way, plan.items(),
                  detail::route_sharing(communicator, Slots, item_numbers, target_numbers)
                      .share(detail::plan_contents::entries(home, plan))) {}

  /// Sends the addends that other ranks need, and receives those that this one needs. Every rank
  /// calls it between the launch that overwrites and the one that reads. Its messages have the tag
  /// `tag`.
  void exchange() {
    const index_t places = this->addends_.size(), own = places - received_.size();
    if (!sent_.empty())
      launch(home_, "mpi::slot_sums",
             args(overwrite(elements(sent_)), read(elements(sent_places_)), read(this->addends_)),
             [places](index_t, T& to, index_t place, auto all) {
               to = detail::stored_addends<const T>{all.data(), places}.load(place);
             });
    messages_.run();
    if (received_.empty()) return;
    detail::footprint footprints[] = {
        detail::footprint_of(received_.whole(), detail::use::read),
        detail::footprint_of(this->addends_.whole(), detail::use::update)};
    detail::queue_call call(home_, "mpi::slot_sums", footprints);
    detail::start_step(
        call, items(received_.size()),
        [own, from = static_cast<const T*>(footprints[0].data),
         to = detail::stored_addends<T>{static_cast<T*>(footprints[1].data), places}](index_t i) {
          to.store(own + i, from[i]);
        });
    call.finish();
  }

  /// This is the tag of its messages.
  static constexpr int tag = 32767;

 private:
  static index_t total(const std::vector<index_t>& counts) {
    return std::accumulate(counts.begin(), counts.end(), index_t{0});
  }

  slot_sums(const queue& home, MPI_Comm communicator, route way, index_t items,
            const detail::shared_routes& routes)
      : detail::slot_storage<T>(home, detail::routes_from_entries(home, routes.entries),
                                items * Slots + total(routes.received_counts)),
        home_(home),
        sent_places_(to_array(home, routes.sent)),
        sent_(home, routes.sent.size()),
        received_(home, total(routes.received_counts)),
        messages_(home, communicator, way) {
    index_t sent = 0, received = 0;
    for (int rank = 0; rank < std::ssize(routes.sent_counts); ++rank) {
      const range out{sent, sent + routes.sent_counts[rank]};
      const range in{received, received + routes.received_counts[rank]};
      if (out.end > sent) messages_.send(sent_.part(out), rank, tag);
      if (in.end > received) messages_.receive(received_.part(in), rank, tag);
      sent = out.end, received = in.end;
    }
  }

  queue home_;
  array<index_t> sent_places_;
  array<T> sent_, received_;
  mpi::exchange<T> messages_;
};

}  // namespace spanwise::mpi

template <class T, int Slots>
struct spanwise::detail::special_access<spanwise::mpi::slot_sums<T, Slots>>
    : slot_sum_access<T, Slots> {};
