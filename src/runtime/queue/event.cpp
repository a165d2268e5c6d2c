#include <spanwise/queue.hpp>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise {

event::event(std::shared_ptr<detail::queue_state> home, std::shared_ptr<const detail::marker> point)
    : home_(std::move(home)), point_(std::move(point)) {}

void event::wait() const {
  home_->naming_suspects([this] { point_->wait(); });
}

bool event::is_complete() const {
  return home_->naming_suspects([this] { return point_->is_reached(); });
}

double event::seconds_since(const event& earlier) const {
  if (!home_->shares_device_with(*earlier.home_))
    detail::refuse(errc::wrong_device, "seconds_since: one event is of ", home_->device_name(),
                   " and the other of ", earlier.home_->device_name());
  earlier.wait();
  wait();
  return point_->seconds_since(*earlier.point_);
}

event queue::mark() const {
  const detail::held_queue held(*contents_);
  contents_->refuse_while_recording("mark an event");
  std::shared_ptr<const detail::marker> point = contents_->device->mark();
  if (!point) detail::refuse(errc::invalid_argument, "mark: the queue's stream is being captured");
  return {contents_, std::move(point)};
}

void queue::wait_for(const event& earlier) const {
  const detail::held_queue held(*contents_);
  contents_->refuse_while_recording("wait for an event");
  contents_->device->wait_for(*earlier.point_);
}

}  // namespace spanwise
