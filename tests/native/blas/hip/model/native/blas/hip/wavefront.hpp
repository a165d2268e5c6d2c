// Takes the place of the library's header of this name, and runs the kernels on the host.
#pragma once

#include <array>
#include <cmath>
#include <cstring>

#include "native/blas/hip/tuning.hpp"
#include "native/gpu/platform.cuh"
#include "tests/native/blas/hip/wavefront_model.hpp"

namespace spanwise::detail::hip {

using gpu_model::thread_number;

inline int block_number() { return static_cast<int>(gpu_model::team_number()); }

template <class T>
T& shared_memory() {
  return *static_cast<T*>(gpu_model::team_memory(nullptr, 0));
}

template <class T, int Count>
using registers = std::array<T, Count>;

using words = registers<std::uint32_t, vector_bytes / 4>;

inline words load_vector(const void* aligned) {
  wavefront_model::check_load(aligned, sizeof(words));
  words vector;
  std::memcpy(&vector, aligned, sizeof vector);
  return vector;
}

template <class Sum, class Pair>
void fma_pair(Sum a, Pair b, Pair& sums) {
  sums = {std::fma(a, b[0], sums[0]), std::fma(a, b[1], sums[1])};
}

template <class Input, int PerLane, class Sums>
void mfma(const Input (&a)[PerLane], const Input (&b)[PerLane], Sums& d) {
  using sum = typename Sums::value_type;
  wavefront_model::lane_registers<sum> own{.d = d.data()};
  for (int i = 0; i < PerLane; ++i) {
    own.a[i] = static_cast<sum>(a[i]);
    own.b[i] = static_cast<sum>(b[i]);
  }
  wavefront_model::mfma(own);
}

template <class Kernel>
launch_error start(const Kernel& kernel, int blocks, const launch_site&) {
  if (blocks <= 0) return "an empty grid";
  gpu_model::run_teams(blocks, block_threads, wavefront_model::shared_bytes,
                       [&](std::int64_t, int) { kernel.run(); });
  return nullptr;
}

}  // namespace spanwise::detail::hip
