#define HAS_OTHER_FLAGS
#include "tests/toolchain/which_copy.hpp"

int copy_with_other_flags() { return which_copy(); }
