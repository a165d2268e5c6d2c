// Takes the place of the library's header of this name, and runs the kernels on the host.
#pragma once

#include <array>
#include <cmath>
#include <cstring>

#include <spanwise/float16.hpp>

#include "native/blas/hip/tuning.hpp"
#include "tests/gpu_model/scheduler.hpp"
#include "tests/native/blas/hip/wavefront_model.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): HIP chose these names.
#define __host__
#define __device__
#define __forceinline__ inline
// NOLINTEND(bugprone-reserved-identifier)

namespace spanwise::detail::hip {

using gpu_model::barrier, gpu_model::thread_number;

inline int group_number() { return static_cast<int>(gpu_model::team_number()); }

template <class T>
T& group_memory() {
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
const char* launch(Kernel kernel, int groups, void* /*stream*/) {
  if (groups <= 0) return "an empty grid";
  gpu_model::run_teams(groups, group_size, wavefront_model::lds_bytes,
                       [&](std::int64_t, int) { kernel.run(); });
  return nullptr;
}

}  // namespace spanwise::detail::hip
