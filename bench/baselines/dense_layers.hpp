// The Ternary group's weights as a vendor's library needs them: dense, and in its own memory.
#pragma once

#include <map>
#include <memory>

#include "bench/problems/ternary.hpp"
#include "bench/suite/implementation.hpp"

namespace bench::baseline {

/// A rep for each of the problem's products, which calls `multiply(product, x, w, y)`.
template <class T, class Multiply>
std::vector<rep> dense_layers(pointer_workspace& data, const memory_space& space,
                              Multiply multiply) {
  std::map<index, std::vector<T>> widened;
  std::vector<rep> layers;
  for (const ternary::product& one : ternary::products_of(data.definition(), sizeof(T))) {
    std::vector<T>& values = widened[one.w];
    const std::int8_t* const levels = data.initial().values<std::int8_t>("w") + one.w;
    for (index i = std::ssize(values); i < one.n * one.k; ++i)
      values.push_back(T(static_cast<float>(levels[i]) * ternary::weight_scale));
    const std::shared_ptr<void> own(space.allocate(values.size() * sizeof(T)), space.release);
    space.upload(own.get(), values.data(), values.size() * sizeof(T));
    layers.emplace_back([=, x = data.pointer<T>("x") + one.x, y = data.pointer<T>("y") + one.y] {
      multiply(one, x, static_cast<const T*>(own.get()), y);
    });
  }
  return layers;
}

}  // namespace bench::baseline
