// Makes plane rotations. Only operations that IEEE 754 rounds correctly are used, so no result
// depends on the C library.
#include <cmath>

#include "src/interfaces/blas/routines.hpp"

namespace spanwise::detail::blas {
namespace {

/// Of the larger part. Scaling by a power of two is exact, and keeps the squares in range.
template <class T>
int exponent_of(T z) {
  const auto larger = std::max(std::abs(real_part(z)), std::abs(imaginary_part(z)));
  return std::isfinite(larger) ? std::ilogb(larger) : 0;
}

template <class T>
T shifted(T z, int exponent) {
  return number_from<T>(std::scalbn(real_part(z), exponent),
                        std::scalbn(imaginary_part(z), exponent));
}

template <class T>
part_t<T> square_of(T z) {
  return real_part(z) * real_part(z) + imaginary_part(z) * imaginary_part(z);
}

template <class T>
T divided(T z, part_t<T> by) {
  return number_from<T>(real_part(z) / by, imaginary_part(z) / by);
}

}  // namespace

template <class T>
void rotg(T* a, T* b, part_t<T>* c, T* s) {
  using Real = part_t<T>;
  const T f = *a, g = *b;
  if (g == T{}) {
    *c = 1, *s = T{};
    if constexpr (!is_complex<T>) *b = 0;
    return;
  }
  const int exponent = f == T{} ? exponent_of(g) : std::max(exponent_of(f), exponent_of(g));
  const T near_f = shifted(f, -exponent), near_g = shifted(g, -exponent);
  const Real length = std::sqrt(square_of(near_f) + square_of(near_g));
  if constexpr (is_complex<T>) {
    // r has a's direction. That has its own scale, as a may vanish beside b.
    const int own_exponent = f == T{} ? 0 : exponent_of(f);
    const T own = f == T{} ? T{1, 0} : shifted(f, -own_exponent);
    const Real own_length = std::sqrt(square_of(own));
    const T direction = divided(own, own_length);
    *c = f == T{} ? 0 : std::scalbn(own_length / length, own_exponent - exponent);
    *s = times(direction, divided(conjugate_if(true, near_g), length));
    *a = shifted(times(length, direction), exponent);
  } else if (f == 0) {
    *c = 0, *s = 1, *a = g, *b = 1;
  } else {
    // r has the sign of the larger, and b becomes the one number from which c and s follow.
    const bool a_is_larger = std::abs(f) > std::abs(g);
    const Real r = std::copysign(length, a_is_larger ? f : g), cosine = near_f / r,
               sine = near_g / r;
    *c = cosine, *s = sine, *a = shifted(r, exponent);
    *b = a_is_larger ? sine : cosine != 0 ? 1 / cosine : 1;
  }
}

template <class Real>
void rotmg(Real* d1, Real* d2, Real* x1, Real y1, Real* param) {
  // The first value of `param` says which elements of H are stored. The others are 1 or -1.
  constexpr Real identity = -2, general = -1, unit_diagonal = 0, unit_corners = 1;
  const auto give_up = [&] {
    param[0] = general;
    param[1] = param[2] = param[3] = param[4] = *d1 = *d2 = *x1 = 0;
  };
  if (*d1 < 0) return give_up();
  const Real weighted_x = *d1 * *x1, weighted_y = *d2 * y1;
  if (weighted_y == 0) {
    param[0] = identity;
    return;
  }

  Real form = unit_diagonal, h[2][2] = {{1, 1}, {-1, 1}};
  if (std::abs(weighted_x * *x1) > std::abs(weighted_y * y1)) {
    h[1][0] = -y1 / *x1, h[0][1] = weighted_y / weighted_x;
    const Real growth = 1 - h[0][1] * h[1][0];
    if (!(growth > 0)) return give_up();
    *d1 /= growth, *d2 /= growth, *x1 *= growth;
  } else {
    if (weighted_y * y1 < 0) return give_up();
    form = unit_corners;
    h[0][0] = weighted_x / weighted_y, h[1][1] = *x1 / y1;
    const Real growth = 1 + h[0][0] * h[1][1], old_d1 = *d1;
    *d1 = *d2 / growth, *d2 = old_d1 / growth, *x1 = y1 * growth;
  }

  // Each weight is kept near 1, at the cost of its row of H.
  constexpr Real step = 4096, limit = step * step;
  for (const int row : {0, 1}) {
    Real& weight = row == 0 ? *d1 : *d2;
    while (weight != 0 && std::isfinite(weight) &&
           (std::abs(weight) <= 1 / limit || std::abs(weight) >= limit)) {
      const Real factor = std::abs(weight) >= limit ? step : 1 / step;
      form = general;
      weight /= factor * factor;
      h[row][0] *= factor, h[row][1] *= factor;
      if (row == 0) *x1 *= factor;
    }
  }
  param[0] = form;
  if (form != unit_diagonal) param[1] = h[0][0], param[4] = h[1][1];
  if (form != unit_corners) param[2] = h[1][0], param[3] = h[0][1];
}

template void rotg(float*, float*, float*, float*);
template void rotg(double*, double*, double*, double*);
template void rotg(complex_number<float>*, complex_number<float>*, float*, complex_number<float>*);
template void rotg(complex_number<double>*, complex_number<double>*, double*,
                   complex_number<double>*);
template void rotmg(float*, float*, float*, float, float*);
template void rotmg(double*, double*, double*, double, double*);

}  // namespace spanwise::detail::blas
