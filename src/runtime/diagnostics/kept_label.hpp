// A label that outlives the call that it names.
#pragma once

#include <string>

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

class kept_label {
 public:
  kept_label() = default;
  explicit kept_label(const label& given) { assign(given); }

  void assign(const label& given) {
    name_ = given.name;
    place_ = given.place;
  }

  std::string text() const { return name_.empty() ? label(place_).text() : name_; }

 private:
  std::string name_;
  std::source_location place_;
};

}  // namespace spanwise::detail
