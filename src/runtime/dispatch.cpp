#include <spanwise/detail/dispatch.hpp>

#include <omp.h>

#include "src/runtime/ieee_mode.hpp"
#include "src/runtime/queue_state.hpp"

namespace spanwise::detail {

void run_on_host_threads(index_t count, block_function function, const void* context) {
#pragma omp parallel if (count > 1)
  {
    const ieee_mode mode;
    const range block = block_of(count, omp_get_thread_num(), omp_get_num_threads());
    if (block.begin < block.end) function(context, block.begin, block.end);
  }
}

void admit_launch(operation& call, std::size_t scratch_bytes) {
  queue_state& state = call.state();
  if (scratch_bytes > state.info.max_scratch_bytes)
    refuse(errc::invalid_argument, call.name().text(), ": a team asks for ", scratch_bytes,
           " bytes of scratch, but ", state.device_name(), " offers ",
           state.info.max_scratch_bytes);
  ++state.counters.launches;
}

}  // namespace spanwise::detail
