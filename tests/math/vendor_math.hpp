#pragma once

struct both_roots {
  double standard, own;
};

/// `std::cbrt` and `sw::cbrt` in a source that defines SPANWISE_VENDOR_MATH.
both_roots roots_with_vendor_math(double x);
