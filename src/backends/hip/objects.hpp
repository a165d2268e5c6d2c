// HIP's events and graphs, as owners. Quotations are from hip_runtime_api.h.
#pragma once

#include "src/backends/hip/errors.hpp"
#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail::hip {

class stream_marker final : public marker {
 public:
  stream_marker() { check(hipEventCreate(&event_), "hipEventCreate"); }
  // An event that is still pending "will be released later".
  ~stream_marker() override { ignore(hipEventDestroy(event_)); }
  stream_marker(const stream_marker&) = delete;
  stream_marker& operator=(const stream_marker&) = delete;

  void move_to_end_of(hipStream_t stream) {
    check(hipEventRecord(event_, stream), "hipEventRecord");
  }
  void hold_back(hipStream_t stream) const {
    check(hipStreamWaitEvent(stream, event_, 0), "hipStreamWaitEvent");
  }

  void wait() const override { check(hipEventSynchronize(event_), "work on the GPU"); }

  bool is_reached() const override {
    const hipError_t status = handled(hipEventQuery(event_));
    if (status != hipErrorNotReady) check(status, "work on the GPU");
    return status == hipSuccess;
  }

  // Events "record their timestamp when they reach the head of the specified stream". One that
  // follows a blocking launch is recorded after its end, so that time is counted too.
  double seconds_since(const marker& earlier) const override {
    float milliseconds = 0;
    check(hipEventElapsedTime(&milliseconds, static_cast<const stream_marker&>(earlier).event_,
                              event_),
          "hipEventElapsedTime");
    return 1e-3 * milliseconds;
  }

 private:
  hipEvent_t event_ = nullptr;
};

/// HIP does not promise to keep a graph while it runs, or to need its nodes no longer once it has
/// been instantiated. So both stay until the last run has ended.
class graph final : public captured_work {
 public:
  /// Ends the capture of `captured`. The graph runs on `stream`.
  graph(hipStream_t captured, hipStream_t stream) : stream_(stream) {
    check(hipStreamEndCapture(captured, &nodes_), "hipStreamEndCapture");
    const hipError_t status = hipGraphInstantiate(&runnable_, nodes_, nullptr, nullptr, 0);
    if (status != hipSuccess) ignore(hipGraphDestroy(nodes_));
    check(status, "hipGraphInstantiate");
  }
  ~graph() override {
    ignore(hipStreamSynchronize(stream_));
    ignore(hipGraphExecDestroy(runnable_));
    ignore(hipGraphDestroy(nodes_));
  }
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;

  void start() const override { check(hipGraphLaunch(runnable_, stream_), "hipGraphLaunch"); }

 private:
  hipStream_t stream_;
  hipGraph_t nodes_ = nullptr;
  hipGraphExec_t runnable_ = nullptr;
};

}  // namespace spanwise::detail::hip
