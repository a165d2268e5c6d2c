// What the BLAS library takes from the environment and the processor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {

/// Empty if the variable is not set.
std::string variable(const char* name);

/// The number that one of OpenMP's variables holds, or starts its list with. Nothing if it is
/// unset, empty, malformed or beyond any machine.
std::optional<int> thread_count_in(const char* name);

enum class placement { by_size, cpu, gpu };

struct settings : processor {
  /// Ends the program if one of spanwise's own variables is malformed.
  settings();

  placement device;
  bool is_strict;
};

/// Read at the first call, so that a program can still set them after it has started.
const settings& the_settings();

}  // namespace spanwise::detail::blas
