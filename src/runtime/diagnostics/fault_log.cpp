#include "src/runtime/diagnostics/fault_log.hpp"

#include <algorithm>
#include <utility>

namespace spanwise::detail {
namespace {

// Keeps the search for a known text short, and leaves a launch numbers for all of its own.
constexpr std::size_t texts_before_collecting = 256;
constexpr std::uint64_t text_mask = (std::uint64_t{1} << fault_text_bits) - 1;
constexpr std::size_t first_recorded_text = (text_mask + 1) / 2;

std::string describe(const fault& what) {
  switch (what.kind) {
    case fault_kind::index_out_of_bounds:
      return join({"index ", what.value, " is out of bounds on axis ", what.axis,
                   ", whose extent is ", what.limit});
    case fault_kind::bad_range:
      return join({"a range on axis ", what.axis, " has the bound ", what.value,
                   ", which must be between 0 and ", what.limit});
    case fault_kind::bad_size:
      return join({"a size, count or step on axis ", what.axis, " is ", what.value,
                   "; it must be positive"});
    case fault_kind::period_overflows:
      return join(
          {what.value, " runs of ", what.limit, " on axis ", what.axis, " overflow 64 bits"});
    case fault_kind::bad_reshape:
      if (what.value < 0) return "only dense elements can be reshaped, and only to valid extents";
      return join({"a shape of size ", what.value, " does not fit ", what.limit, " elements"});
    case fault_kind::item_counts_differ:
      return join({"a phase's splits disagree: one has ", what.value, " items and another ",
                   what.limit, what.value == what.limit ? ", in a different shape" : ""});
    case fault_kind::incomplete_overwrite:
      return join({"element ", what.value,
                   " of an overwrite's chunk was not written; write it, or use update"});
    case fault_kind::unwritten_scratch:
      return join({"scratch was read at offset ", what.value, " before any phase wrote it"});
    case fault_kind::fixed_point_overflow:
      return join({"the fixed-point sum for element ", what.value,
                   " is not finite or does not fit in 64 bits; declare a coarser resolution"});
    case fault_kind::key_out_of_range:
      return join({"the key is ", what.value, "; it must be at least 0 and below ", what.limit});
    case fault_kind::too_many_appended:
      return join({what.value, " values were appended, but the stated most is ", what.limit});
    case fault_kind::no_room_to_append:
      return join({"append needs room for ", what.value, " values, but has room for ", what.limit});
  }
  return "unknown fault";
}

}  // namespace

void throw_fault(fault what) { refuse(errc::invalid_argument, describe(what)); }

fault_sink fault_log::watch(executor& device, fault_record* record, const std::string& kernel_name,
                            bool recorded) {
  if (!recorded && texts_.size() >= texts_before_collecting) {
    device.wait();
    uncollected_ = collect(device);
  }
  watched_ = record;
  return {record, ++launches_ << fault_text_bits | keep_text(kernel_name, recorded)};
}

int fault_log::keep_text(std::string_view text, bool recorded) {
  std::vector<std::string>& kept = recorded ? recorded_texts_ : texts_;
  const auto place = static_cast<std::size_t>(std::ranges::find(kept, text) - kept.begin());
  if (place == first_recorded_text)
    refuse(errc::invalid_argument, "a queue keeps ", place,
           " names and failure texts of kernels at most, and '", text, "' is one more");
  if (place == kept.size()) kept.emplace_back(text);
  return static_cast<int>(recorded ? first_recorded_text + place : place);
}

const std::string& fault_log::text_for(std::uint64_t key) const {
  const std::size_t number = key & text_mask;
  return number < first_recorded_text ? texts_.at(number)
                                      : recorded_texts_.at(number - first_recorded_text);
}

std::optional<error> fault_log::collect(executor& device) {
  std::optional<error> first = std::exchange(uncollected_, std::nullopt);
  if (watched_ == nullptr) return first;

  fault_record record{};
  constexpr std::size_t report_bytes = offsetof(fault_record, stand_in);
  device.download(&record, watched_, report_bytes);
  device.wait();
  if (record.ticket != 0) device.fill_zero(watched_, report_bytes);
  if (record.ticket != 0 && !first) {
    const std::string& kernel = text_for(record.ticket);
    const std::uint64_t failure = ~record.highest_failure;
    first.emplace(
        errc::kernel_failure,
        record.has_fault != 0
            ? join({kernel, ": ", record.item == no_item ? "" : join({"item ", record.item, ", "}),
                    "argument ", record.argument, ": ", describe(record.first_fault)})
            : join({kernel, ": item ", failure >> fault_text_bits, ": ", text_for(failure)}));
  }
  watched_ = nullptr;
  texts_.clear();
  return first;
}

}  // namespace spanwise::detail
