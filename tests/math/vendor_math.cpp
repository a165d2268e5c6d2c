// Compiled with SPANWISE_VENDOR_MATH, for standard_test.cpp.
#include <cmath>

#include <spanwise/math.hpp>

#include "tests/math/vendor_math.hpp"

both_roots roots_with_vendor_math(double x) { return {std::cbrt(x), spanwise::cbrt(x)}; }
