// Checks the arguments of a scan or a compaction, and starts the kernel for the device.
#pragma once

#include <spanwise/detail/collectives/gpu_compaction.hpp>
#include <spanwise/detail/collectives/gpu_scan.hpp>
#include <spanwise/detail/collectives/host_scan.hpp>
#include <spanwise/detail/launch/body_rules.hpp>

namespace spanwise::detail {

template <class Part>
auto device_view(const Part&, const footprint& memory) {
  return view_of<typename Part::element_type, 1, typename Part::layout_type>(memory);
}

template <class View>
SPANWISE_DETAIL_INLINE inline auto& element_of(const View& memory, index_t i) {
  return on_this_device{}(memory.data())[i * memory.stride(0)];
}

template <bool Inclusive, class In, class Out>
struct scanned_values {
  using T = typename Out::value_type;
  static constexpr std::uint64_t element_sizes = sizeof(typename In::value_type) << 16 | sizeof(T);

  In in;
  Out out;
  T* total;

  SPANWISE_DETAIL_INLINE T load(index_t i) const { return static_cast<T>(element_of(in, i)); }
  SPANWISE_DETAIL_INLINE const void* source_of(index_t i) const { return &element_of(in, i); }
  SPANWISE_DETAIL_INLINE void store(index_t i, const T& before, const T& through) const {
    element_of(out, i) = Inclusive ? through : before;
  }
  SPANWISE_DETAIL_INLINE void store_total(const T& value) const {
    if (total != nullptr) *total = value;
  }
};

/// The scanned value is how many elements have been kept.
template <bool Indices, class In, class Out, class Predicate>
struct compacted_values {
  static constexpr std::uint64_t element_sizes = sizeof(typename In::value_type);

  In in;
  Out out;
  index_t* total;
  Predicate keeps;

  SPANWISE_DETAIL_INLINE index_t load(index_t i) const {
    const Predicate own = keeps;
    return own(std::as_const(element_of(in, i))) ? 1 : 0;
  }
  /// Writes what is kept from `i` to `end`, which is not nothing, from `place` on. Writing every
  /// element, for the next kept one to replace, spares a CPU a branch that it cannot predict.
  void store_kept(index_t i, index_t end, index_t place) const {
    while (load(end - 1) == 0) --end;  // Nothing would replace these.
    for (; i < end; ++i) {
      const index_t kept = load(i);
      put(i, place);
      place += kept;
    }
  }
  SPANWISE_DETAIL_INLINE void put(index_t i, index_t place) const {
    if constexpr (Indices) {
      element_of(out, place) = static_cast<typename Out::value_type>(i);
    } else {
      element_of(out, place) = element_of(in, i);
    }
  }
  SPANWISE_DETAIL_INLINE void store_total(index_t kept) const { *total = kept; }
};

template <class Reducer, class Values>
void start_scan(queue_call& call, const Reducer& reducer, const Values& values, index_t count) {
  const scan_tiles<Reducer, Values> scan{reducer, values, count};
  if constexpr (builds_for_gpu && requires { values.keeps; }) {
    if (runs_on_gpu(call)) return gpu_compaction<Values>::start(call, values, count);
  } else if constexpr (builds_for_gpu) {
    if (runs_on_gpu(call)) return gpu_scan<Reducer, Values>::start(call, scan);
  }
  host_scan<Reducer, Values>::start(call, scan);
}

template <class In, class Out>
consteval void require_lines() {
  static_assert(In::rank == 1 && Out::rank == 1,
                "spanwise: a scan or compaction has one axis; use flat() or slice()");
  static_assert(!std::is_const_v<typename Out::element_type>,
                "spanwise: const or read-only memory cannot be written");
}

template <bool Inclusive, class In, class Out, class Operator>
void scan(const queue& where, const char* name, const In& in, const Out& out, const Operator& op,
          const part_of<typename Out::value_type>& total) {
  require_lines<In, Out>();
  using T = typename Out::value_type;
  const auto reducer = op.template reducer_for<T>();
  using reducer_type = std::remove_const_t<decltype(reducer)>;
  static_assert(std::is_same_v<typename reducer_type::state, typename reducer_type::value_type>,
                "spanwise: a scan takes sum, minimum, maximum or combine_with");
  if (in.size() != out.size())
    refuse(errc::invalid_argument, name, ": the input has ", in.size(),
           " elements but the output has ", out.size(), "; they must match");

  footprint footprints[] = {footprint_of(out, use::overwrite, "the output"),
                            footprint_of(total, use::overwrite, "the total"),
                            footprint_of(in, use::read, "the input")};
  const bool in_place =
      std::is_same_v<typename In::value_type, T> && same_elements(footprints[0], footprints[2]);
  if (in_place) footprints[0].purpose = use::update;
  queue_call call(where, name, std::span(footprints, in_place ? 2 : 3));
  const auto from = device_view(in, footprints[in_place ? 0 : 2]);
  const auto to = device_view(out, footprints[0]);
  using values = scanned_values<Inclusive, std::remove_const_t<decltype(from)>,
                                std::remove_const_t<decltype(to)>>;
  start_scan(call, reducer, values{from, to, static_cast<T*>(footprints[1].data)}, in.size());
  call.finish();
}

template <bool Indices, class In, class Out, class Predicate>
void compact(const queue& where, const char* name, const In& in, const Out& out,
             const part_of<index_t>& count, const Predicate& keeps) {
  require_lines<In, Out>();
  if constexpr (is_valid_body<Predicate, type_list<>, const typename In::value_type>()) {
    if (out.size() < in.size())
      refuse(errc::invalid_argument, name, ": the input has ", in.size(),
             " elements but the output has room for only ", out.size());
    if constexpr (Indices) {
      using limits = std::numeric_limits<typename Out::value_type>;
      static_assert(limits::is_integer, "spanwise: indices are integers");
      if (std::cmp_greater(in.size() - 1, limits::max()))
        refuse(errc::overflow, name, ": the index ", in.size() - 1,
               " does not fit the output's type");
    }
    footprint footprints[] = {footprint_of(in, use::read, "the input"),
                              footprint_of(out, use::partial_overwrite, "the output"),
                              footprint_of(count, use::overwrite, "the count")};
    queue_call call(where, name, footprints);
    using values = compacted_values<Indices, decltype(device_view(in, footprints[0])),
                                    decltype(device_view(out, footprints[1])), Predicate>;
    start_scan(call, sum_reducer<index_t>{},
               values{device_view(in, footprints[0]), device_view(out, footprints[1]),
                      static_cast<index_t*>(footprints[2].data), keeps},
               in.size());
    call.finish();
  }
}

}  // namespace spanwise::detail
