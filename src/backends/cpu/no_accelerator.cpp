// A build for the CPU alone.
#include <spanwise/error.hpp>

#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

const accelerator_survey& accelerators() {
  static const auto* const survey = new accelerator_survey{
      backend::cpu, {}, "this build has no GPU back end; build the nvidia or amd preset"};
  return *survey;
}

std::unique_ptr<executor> open_accelerator(const device_info& device,
                                           std::optional<void*> /*stream*/) {
  refuse(errc::internal, "a CPU build was asked to open accelerator ", device.number);
}

}  // namespace spanwise::detail
