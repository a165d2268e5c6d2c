// What the Spanwise variants compute on: a queue, and a spanwise array for each buffer.
#pragma once

#include <map>
#include <memory>

#include <spanwise/borrow.hpp>

#include "bench/suite/ranks.hpp"
#include "bench/suite/workspace.hpp"

namespace bench {

namespace sw = spanwise;

class array_workspace final : public workspace {
 public:
  array_workspace(const dataset& initial, bool on_device)
      : workspace(initial),
        queue_(on_device ? sw::queue(sw::backend::gpu, ranks::device)
                         : sw::queue(sw::backend::cpu)) {}

  const sw::queue& queue() const { return queue_; }

  /// The whole of a buffer's array, already on the queue's device.
  template <class T = double>
  sw::part_of<T> part(std::string_view name) {
    return numbers<T, T>(name);
  }

  /// The same for a buffer of `Real` that holds the parts of complex numbers.
  template <class T, class Real>
  sw::part_of<T> numbers(std::string_view name) {
    return array<T, Real>(name).whole();
  }

  template <class T = double, class Real = T>
  sw::array<T>& array(std::string_view name, bool is_pinned = false) {
    const std::size_t slot = initial().slot_of(name, &typeid(Real));
    if (!arrays_[slot]) {
      const auto length = static_cast<index>(definition().buffers[slot].bytes / sizeof(T));
      arrays_[slot] = std::make_unique<array_of<T>>(
          queue_, is_pinned ? sw::pinned_array<T>(queue_, length) : sw::array<T>(queue_, length));
      restore(slot);
    }
    return static_cast<array_of<T>&>(*arrays_[slot]).values;
  }

  void wait() override { queue_.wait(); }

  struct any_array {
    virtual ~any_array() = default;
    virtual void assign(const void* from) = 0;
    virtual const void* read() const = 0;
  };

  /// For a variant that keeps a buffer in some other form.
  void hold(std::string_view name, std::unique_ptr<any_array> values) {
    const std::size_t slot = initial().slot_of(name);
    arrays_[slot] = std::move(values);
    restore(slot);
  }

 private:
  template <class T>
  struct array_of final : any_array {
    array_of(const sw::queue& q, sw::array<T> given) : home(q), values(std::move(given)) {}

    void assign(const void* from) override {
      copy_on_host(values.overwrite_on_host().data(), from, values.size() * sizeof(T));
      // Unlike a prefetch, this also closes the host's pages before the clock starts.
      static_cast<void>(sw::borrow(home, sw::args(sw::update(sw::elements(values)))));
    }

    const void* read() const override { return values.read_on_host().data(); }

    sw::queue home;
    sw::array<T> values;
  };

  void restore(std::size_t slot) override { arrays_.at(slot)->assign(initial().data(slot)); }
  const void* download(std::size_t slot) override { return arrays_.at(slot)->read(); }

  sw::queue queue_;
  std::map<std::size_t, std::unique_ptr<any_array>> arrays_;
};

}  // namespace bench
