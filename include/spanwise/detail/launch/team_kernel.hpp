// The kernel of `launch_teams`. A CPU thread runs whole teams, and each phase is a loop.
#pragma once

#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/team.hpp>

namespace spanwise::detail {

template <class Bound>
concept is_scratch = requires(const Bound& bound, std::size_t used) { bound.place(used); };

/// What a running team keeps for an argument.
template <class Bound, int Threads>
struct team_local {};

template <class T, int Threads>
struct team_local<per_thread_argument<T>, Threads> {
  static_assert(sizeof(T) * Threads <= std::size_t{256} << 10,
                "spanwise: a team's per_thread values must fit in 256 KiB, a GPU's registers");
  T values[gpu_pass ? 1 : Threads]{};
};

template <int Object, class T, int Rank, class Layout>
SPANWISE_DETAIL_INLINE inline auto handle_for(const view<T, Rank, Layout>& memory) {
  return internals::make<team_part<T, Rank, Layout, Object>>(memory);
}

template <class Shape, class Grid, class Work>
struct team_kernel;

template <class Shape, class Grid, int Leader, class Body, std::size_t... Index, class... Bound>
struct team_kernel<Shape, Grid,
                   item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>> {
  using work_type = item_work<Leader, Body, pack<Bound...>>;
  using team_item = item<Grid::rank>;
  static constexpr int threads = Shape::size;

  Grid teams;
  work_type work;
  fault_sink sink;

  static consteval bool is_valid() {
    return is_valid_body<Body, team<Shape>,
                         decltype(work_type::position_of(std::declval<pack<Bound...>>(),
                                                         std::declval<team_item>())),
                         decltype(std::declval<team_kernel>().template handle<Index>(
                             std::declval<Bound>(), std::declval<team_local<Bound, threads>&>(),
                             std::declval<team_item>(), nullptr))...>();
  }

  static void start(queue_call& call, const Grid& teams, const work_type& work) {
    const team_kernel kernel{teams, work, call.watch_for_faults()};
    start_kernel(call, kernel, {teams.count, teams.count, kernel.scratch_offset(sizeof...(Bound))});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t number, int thread) const {
    run(teams.item_of(number), thread, gpu::scratch());
  }
#endif

  void on_host(index_t begin, index_t end) const {
    void* const scratch = __builtin_alloca_with_align(scratch_offset(sizeof...(Bound)) + 1,
                                                      gpu::scratch_alignment * 8);
    for (index_t number = begin; number < end; ++number)
      run(teams.item_of(number), 0, static_cast<std::byte*>(scratch));
  }

  /// Where an argument's scratch starts; past the last argument, the size of it all.
  SPANWISE_DETAIL_INLINE std::size_t scratch_offset(std::size_t argument) const {
    std::size_t used = 0, offset = 0;
    [[maybe_unused]] const auto place = [&](const auto& bound, std::size_t index)
                                            SPANWISE_DETAIL_INLINE {
                                              if constexpr (is_scratch<decltype(bound)>) {
                                                const std::size_t own = bound.place(used);
                                                if (index == argument) offset = own;
                                              }
                                            };
    (place(member<Index>(work.bound), Index), ...);
    return argument == sizeof...(Bound) ? used : offset;
  }

  template <int Object, class Argument>
  SPANWISE_DETAIL_INLINE auto handle(const Argument& bound, team_local<Argument, threads>& local,
                                     const team_item& who, std::byte* scratch) const {
    if constexpr (is_scratch<Argument>) {
      auto memory = bound.at(scratch + scratch_offset(Object));
      if constexpr (checked_build)
        internals::site_of(memory) = {sink, who.number, Object + 1, true};
      return handle_for<Object>(memory);
    } else if constexpr (requires { local.values; }) {
      return internals::make<per_thread_values<typename Argument::value_type, Object>>(
          local.values);
    } else if constexpr (requires { bound.for_team(who.number); }) {
      return forwarded_argument(bound.for_team(who.number));
    } else if constexpr (requires { bound.value; }) {
      return bound.value;
    } else if constexpr (std::is_reference_v<decltype(bound.get(bound.pointer(), who))>) {
      auto* const element = &bound.get(on_this_device{}(bound.pointer()), who);
      const auto whole = rebased(bound.whole, element, who);
      return handle_for<Object>(internals::remap(whole, 0, mapping<1, layout_right>{1, 1}));
    } else {
      return handle_for<Object>(bound.get(on_this_device{}(bound.pointer()), who));
    }
  }

 private:
  // No __restrict here: it would let the compiler move one thread's accesses across a barrier.
  SPANWISE_DETAIL_INLINE void run(const team_item& who, int thread,
                                  [[maybe_unused]] std::byte* scratch) const {
    [[maybe_unused]] pack<team_local<Bound, threads>...> locals{};
    run_body(who, thread,
             handle<Index>(member<Index>(work.bound), member<Index>(locals), who, scratch)...);
  }

  SPANWISE_DETAIL_INLINE void run_body(const team_item& who, int thread, auto... handles) const {
    if constexpr (checked_build) {
      (poison_unwritten<Bound>(handles, thread), ...);
#if SPANWISE_DETAIL_GPU_PASS
      gpu::barrier();
#endif
    }
    auto self = internals::make<team<Shape>>(sink, who.number, thread);
    auto at = work_type::position_of(work.bound, who);
    const Body own = work.body;
    own(self, at, handles...);
    if constexpr (checked_build) (check_written<Bound>(handles, thread), ...);
  }

  static constexpr index_t sharing_threads = gpu_pass ? threads : 1;

  template <class Argument>
  static void poison_unwritten(const auto& handle, int thread) {
    if constexpr (is_scratch<Argument> || requires { requires Argument::overwrites; })
      for_each_element<false>(internals::contents(handle), thread, sharing_threads,
                              [](index_t, auto& element) { poison(element); });
  }

  template <class Argument>
  static void check_written(const auto& handle, int thread) {
    if constexpr (requires {
                    requires Argument::overwrites;
                    requires poison_is_telling<typename Argument::element_type>;
                  })
      for_each_element<false>(
          internals::contents(handle), thread, sharing_threads, [&](index_t number, auto& element) {
            internals::require(handle, !is_poisoned(element),
                               {fault_kind::incomplete_overwrite, 0, number, 0});
          });
  }
};

}  // namespace spanwise::detail
