// The scan that sorts and `append` share, compiled once.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

/// Enqueues an exclusive sum, in place, of `size` counts in device memory. The element after them
/// receives the total.
SPANWISE_API void start_counts_to_offsets(queue_call& call, index_t* counts, index_t size);

}  // namespace spanwise::detail
