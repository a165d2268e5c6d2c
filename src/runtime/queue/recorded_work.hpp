// What a recording holds, and what operations tell it while it is being made.
#pragma once

#include <functional>
#include <optional>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

class recorded_work {
 public:
  explicit recorded_work(const queue& where) : queue_(where), state_(state_of(where)) {}
  ~recorded_work();
  recorded_work(const recorded_work&) = delete;
  recorded_work& operator=(const recorded_work&) = delete;

  void record(const std::function<void()>& give_work);
  void replay();

  /// Whether the driver captures the work. Otherwise it must be given to `add_step`.
  bool is_graph() const { return is_graph_; }
  void add_step(const label& name, std::function<void(queue_call&)> step);
  /// For a footprint of an array, when its operation has finished.
  void note_use(const footprint& memory, bool replaces);
  void note_that_kernels_report_faults() { reports_faults_ = true; }

  /// Stays allocated for the replays. Once given back, a later operation may get it.
  void* take_temporary(std::size_t bytes, const label& purpose);
  void give_back_temporary(void* memory) noexcept;

 private:
  struct array_use {
    std::shared_ptr<storage> owner;
    std::optional<footprint> replaced;  ///< By its first use.
    bool is_mirror, is_written;
  };
  struct temporary {
    void* memory;
    std::size_t bytes;
    bool is_taken;
  };
  struct named_step {
    std::string name;
    std::function<void(queue_call&)> run;
  };

  void replay_with_arrays_locked(const label& name);

  queue queue_;
  queue_state& state_;
  bool is_graph_ = false;
  bool reports_faults_ = false;
  std::int64_t launches_ = 0;
  std::vector<array_use> arrays_;
  std::vector<temporary> temporaries_;
  std::vector<named_step> steps_;
  std::unique_ptr<captured_work> graph_;
};

}  // namespace spanwise::detail
