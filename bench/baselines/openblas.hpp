// The Vendor variant on the host.
#pragma once

#include <cblas.h>

#include "bench/suite/implementation.hpp"

namespace bench::host {

inline constexpr baseline_variant vendor{.name = "Vendor",
                                         .runs_on = site::host,
                                         .space = host_space,
                                         .threads = thread_pool::vendor,
                                         .path = openblas_get_config};

}  // namespace bench::host
