#include "tests/toolchain/elsewhere.hpp"
#include "tests/toolchain/stored_by.hpp"
#include "tests/toolchain/which_copy.hpp"

int LIBRARY_FUNCTION(const spanwise::queue& q) {
  return stored_by(q, [](auto, int& out) { out = LIBRARY_VALUE * which_copy(); });
}
