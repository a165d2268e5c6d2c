// The routines of level 1 that return a value. Sums have the order of a launch's reductions.
#include <cmath>

#include "src/operations/blas/host/routines.hpp"
#include "src/operations/blas/host/vector_tools.hpp"

namespace spanwise::detail::blas {
namespace {

constexpr index shortest_tile = 2048, most_tiles = 4096, tile_lanes = 256;

/// `sum_tile(first, count, spare)` has room for `spare_vectors` copies of its items, of type `T`.
template <class T, class SumTile>
[[gnu::noinline]] auto sum_many_tiles(index n, int vectors, int spare_vectors,
                                      const SumTile& sum_tile) {
  using sums = decltype(sum_tile(n, n, static_cast<T*>(nullptr)));
  const index tile = shortest_tile * cpu::divide_up(n, shortest_tile * most_tiles);
  const index tiles = cpu::divide_up(n, tile);
  const buffer_of<sums> partials(tiles);
  share_evenly(threads_for<T>(n * vectors), tiles, 1, [&](index first, index end) {
    const buffer_of<T> spare(std::min(n, tile) * spare_vectors);
    for (index t = first; t < end; ++t)
      partials[t] = sum_tile(t * tile, std::min(tile, n - t * tile), spare.data());
  });
  for (index t = tile_lanes; t < tiles; ++t)
    partials[t % tile_lanes] = partials[t % tile_lanes] + partials[t];
  // A lane with no tile would add +0, which changes nothing.
  for (index used = std::min(tiles, tile_lanes), half = tile_lanes / 2; half > 0; half /= 2) {
    for (index lane = 0; lane + half < used; ++lane)
      partials[lane] = partials[lane] + partials[lane + half];
    used = std::min(used, half);
  }
  return partials[0];
}

template <class T, class SumTile>
auto sum_tiles(index n, int vectors, int spare_vectors, const SumTile& sum_tile) {
  if (n > shortest_tile) return sum_many_tiles<T>(n, vectors, spare_vectors, sum_tile);
  const buffer_of<T> spare(n * spare_vectors);
  return sum_tile(0, n, spare.data());
}

template <class T>
T dot(index n, T* x, index incx, T* y, index incy, bool conjugates) {
  if (n <= 0) return {};
  require_memory("dot", "x", x);
  require_memory("dot", "y", y);
  if (n <= shortest_tile && incx == 1 && incy == 1)
    return total_of<T>(kernels<T>().sum_products(n, x, y), conjugates);
  const strided_vector<T> xs = vector_at(x, n, incx), ys = vector_at(y, n, incy);
  const auto sum_tile = [&](index first, index count, T* spare) {
    return kernels<T>().sum_products(
        count, contiguous(count, xs.from(first), spare),
        contiguous(count, ys.from(first), incx == 1 ? spare : spare + count));
  };
  return total_of<T>(sum_tiles<T>(n, 2, int{incx != 1} + int{incy != 1}, sum_tile), conjugates);
}

/// A complex vector counts as its parts.
template <class T, class Kernel>
auto sum_parts(const char* routine, index n, T* x, index incx, Kernel* kernel) {
  using Real = part_t<T>;
  constexpr index parts = part_count<T>;
  require_memory(routine, "x", x);
  if (n * parts <= shortest_tile && incx == 1) return kernel(n * parts, as_parts(x));
  const strided_vector<T> xs = vector_at(x, n, incx);
  return sum_tiles<Real>(n * parts, 1, int{incx != 1}, [&](index first, index count, void* spare) {
    return kernel(
        count, as_parts(contiguous(count / parts, xs.from(first / parts), static_cast<T*>(spare))));
  });
}

template <class T>
part_t<T> size_of_element(T z) {
  return is_complex<T> ? std::abs(real_part(z)) + std::abs(imaginary_part(z))
                       : std::abs(real_part(z));
}

}  // namespace

template <class T>
T reductions<T>::dotu(index n, T* x, index incx, T* y, index incy) {
  return dot(n, x, incx, y, incy, false);
}

template <class T>
T reductions<T>::dotc(index n, T* x, index incx, T* y, index incy) {
  return dot(n, x, incx, y, incy, true);
}

template <class T>
part_t<T> reductions<T>::asum(index n, T* x, index incx) {
  if (n <= 0 || incx <= 0) return 0;
  return sum_parts("asum", n, x, incx, kernels<Real>().sum_magnitudes).values[0];
}

template <class T>
part_t<T> reductions<T>::nrm2(index n, T* x, index incx) {
  if (n <= 0) return 0;
  return squares<Real>::norm(sum_parts("nrm2", n, x, incx, kernels<Real>().sum_squares));
}

/// As in the reference, the first of equals wins, and a NaN only if it is the first element.
template <class T>
index reductions<T>::iamax(index n, T* x, index incx) {
  if (n <= 0 || incx <= 0) return 0;
  require_memory("iamax", "x", x);
  constexpr index piece = 1024 / sizeof(T);
  const strided_vector<T> xs{x, incx};
  index found = 0;
  Real best = size_of_element(x[0]);
  // Vectors find the first piece that holds the largest, so that only that one is searched.
  index first = 0, end = n;
  if (incx == 1 && n > piece) {
    const auto largest = kernels<T>().largest;
    Real so_far = best;
    for (index i = 0; i < n; i += piece) {
      const Real own = largest(std::min(piece, n - i), x + i);
      if (own > so_far) so_far = own, first = i;
    }
    for (end = std::min(first + piece, n); so_far > best && first < end; ++first)
      if (size_of_element(x[first]) == so_far) return first + 1;
    return 1;
  }
  for (index i = 1; i < n; ++i) {
    const Real own = size_of_element(xs[i]);
    if (own > best) best = own, found = i;
  }
  return found + 1;
}

double dsdot(index n, float* x, index incx, float* y, index incy) {
  if (n <= 0) return 0;
  require_memory("dsdot", "x", x);
  require_memory("dsdot", "y", y);
  const strided_vector<float> xs = vector_at(x, n, incx), ys = vector_at(y, n, incy);
  const auto sum_tile = [&](index first, index count, double* spare) {
    for (index i = 0; i < count; ++i) spare[i] = xs[first + i];
    for (index i = 0; i < count; ++i) spare[count + i] = ys[first + i];
    return kernels<double>().sum_products(count, spare, spare + count);
  };
  return sum_tiles<double>(n, 2, 2, sum_tile).values[0];
}

float sdsdot(index n, float addend, float* x, index incx, float* y, index incy) {
  return n <= 0 ? addend : static_cast<float>(addend + dsdot(n, x, incx, y, incy));
}

template struct reductions<float>;
template struct reductions<double>;
template struct reductions<complex_number<float>>;
template struct reductions<complex_number<double>>;

}  // namespace spanwise::detail::blas
