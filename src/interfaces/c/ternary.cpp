// The ternary component's C entry points.
#include <spanwise/ternary.h>

#include <algorithm>

#include <spanwise/ternary.hpp>

#include "src/interfaces/c/support.hpp"
#include "src/operations/ternary/call.hpp"

struct spanwise_ternary_weights {
  spanwise::ternary::weights weights;
};

namespace spanwise::ternary::detail {
namespace {

static_assert(SPANWISE_F32 == static_cast<int>(element_type::f32) &&
              SPANWISE_I32 == static_cast<int>(element_type::i32) &&
              SPANWISE_I2S_ROWS_OF_4 == static_cast<int>(i2s_packing::rows_of_4) &&
              SPANWISE_AUTOBITLINEAR == static_cast<int>(linear_class::autobitlinear) &&
              SPANWISE_HEAD_MAJOR == static_cast<int>(attention_layout::head_major) &&
              SPANWISE_BITNET_RS_TL2 == static_cast<int>(bitnet_rs::quantisation::tl2));

using spanwise::detail::use;

struct c_call : spanwise::detail::c_arguments {
  input in(const spanwise_tensor* given, const char* name) const {
    return converted<input>(given, name, use::read);
  }
  output out(const spanwise_tensor* given, const char* name) const {
    return converted<output>(given, name, use::overwrite);
  }
  input optional(const spanwise_tensor* given, const char* name) const {
    return given != nullptr ? in(given, name) : input{};
  }

  /// A negative count arrives as a huge one, whose end would wrap around.
  template <class T>
  std::span<T> list(T* first, std::size_t count, const char* name) const {
    if (count > std::size_t{1} << 47)
      refuse(errc::overflow, function, ": the count of ", name, ", ", count, ", overflows 47 bits");
    return {count > 0 ? &required(first, name) : first, count};
  }

  std::span<const std::byte> bytes(const void* data, std::size_t size) const {
    return list(static_cast<const std::byte*>(data), size, "bytes");
  }

  /// Checks the place for the result before the work of making it.
  void hand_over(spanwise_ternary_weights** result, const auto& make) const {
    spanwise_ternary_weights*& place = required(result, "weights");
    place = new spanwise_ternary_weights{make()};
  }

 private:
  template <class Argument>
  Argument converted(const spanwise_tensor* pointer, const char* name, use purpose) const {
    const spanwise_tensor& given = required(pointer, name);
    const call check(function);
    check.require(given.type >= SPANWISE_F32 && given.type <= SPANWISE_I32, name, "->type is ",
                  given.type, "; it must be from 1 to 6");
    check.require(given.rank >= 1 && given.rank <= 4, name, "->rank is ", given.rank,
                  "; it must be from 1 to 4");
    auto result = internals::make<Argument>();
    tensor& erased = internals::contents(result);
    erased.type = static_cast<element_type>(given.type);
    footprint& memory = erased.memory;
    memory.kind = enumerator(given.memory, SPANWISE_DEVICE, name, "->memory") == SPANWISE_DEVICE
                      ? spanwise::detail::memory_kind::device
                      : spanwise::detail::memory_kind::host;
    memory.foreign = given.data;
    memory.element_bytes = size_of(erased.type);
    memory.purpose = purpose;
    memory.rank = given.rank;
    std::copy_n(given.extents, given.rank, memory.extents);
    std::copy_n(given.strides, given.rank, memory.strides);
    // Sound: only the address's low bits are used.
    check.require(reinterpret_cast<std::intptr_t>(given.data) % memory.element_bytes == 0, name,
                  "->data is not a multiple of its element size, ", memory.element_bytes);
    return result;
  }
};

/// Calls `body(arguments, queue)` behind the exception barrier.
spanwise_status enter(const char* function, const spanwise_queue* handle, const auto& body) {
  const c_call arguments{{function}};
  return spanwise::detail::with_status([&] { body(arguments, arguments.queue_of(handle)); });
}

}  // namespace
}  // namespace spanwise::ternary::detail

namespace ternary = spanwise::ternary;
using ternary::detail::enter;

spanwise_tensor spanwise_dense_tensor(const void* data, spanwise_type type, spanwise_memory memory,
                                      int32_t rank, const int64_t* extents) {
  // What is wrong here is refused where the tensor is used.
  spanwise_tensor result{data, type, memory, extents != nullptr ? rank : 0, {}, {}};
  if (result.rank < 1 || result.rank > 4) return result;
  std::uint64_t stride = 1;
  for (int axis = rank - 1; axis >= 0; --axis) {
    result.extents[axis] = extents[axis];
    result.strides[axis] = static_cast<int64_t>(stride);
    stride *= static_cast<std::uint64_t>(extents[axis]);
  }
  return result;
}

void spanwise_ternary_weights_destroy(spanwise_ternary_weights* weights) { delete weights; }

spanwise_status spanwise_ternary_import_gguf(const spanwise_queue* queue, int32_t type,
                                             const void* bytes, size_t size, int64_t n, int64_t k,
                                             spanwise_i2s_packing packing,
                                             spanwise_ternary_weights** weights) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    args.hand_over(weights, [&] {
      return ternary::import_gguf(q, type, args.bytes(bytes, size), n, k,
                                  static_cast<ternary::i2s_packing>(packing));
    });
  });
}

spanwise_status spanwise_ternary_import_transformers(const spanwise_queue* queue, const void* bytes,
                                                     size_t size, int64_t n, int64_t k,
                                                     float weight_scale,
                                                     spanwise_linear_class meaning,
                                                     spanwise_ternary_weights** weights) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    args.hand_over(weights, [&] {
      return ternary::import_transformers(q, args.bytes(bytes, size), n, k, weight_scale,
                                          static_cast<ternary::linear_class>(meaning));
    });
  });
}

spanwise_status spanwise_ternary_import_w2a8(const spanwise_queue* queue, const void* bytes,
                                             size_t size, int64_t n, int64_t k, float scale,
                                             spanwise_ternary_weights** weights) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    args.hand_over(weights,
                   [&] { return ternary::import_w2a8(q, args.bytes(bytes, size), n, k, scale); });
  });
}

spanwise_status spanwise_ternary_import_levels(const spanwise_queue* queue, const int8_t* levels,
                                               int64_t n, int64_t k, float scale,
                                               spanwise_ternary_weights** weights) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    if (n > 0 && k > 0) args.required(levels, "levels");
    args.hand_over(weights,
                   [&] { return ternary::import_levels(q, spanwise::view(levels, n, k), scale); });
  });
}

spanwise_status spanwise_ternary_import_master(const spanwise_queue* queue,
                                               const spanwise_tensor* master,
                                               spanwise_ternary_weights** weights) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    args.hand_over(weights, [&] { return ternary::import_master(q, args.in(master, "master")); });
  });
}

spanwise_status spanwise_ternary_stack(const spanwise_queue* queue,
                                       const spanwise_ternary_weights* const* parts, size_t count,
                                       spanwise_ternary_weights** weights) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    std::vector<ternary::weights> all;
    for (const auto* part : args.list(parts, count, "parts"))
      all.push_back(args.required(part, "a part").weights);
    args.hand_over(weights, [&] { return ternary::stack(q, all); });
  });
}

spanwise_status spanwise_ternary_linear(const spanwise_queue* queue, const spanwise_tensor* x,
                                        const spanwise_tensor* scales,
                                        const spanwise_ternary_weights* weights,
                                        const spanwise_tensor* y, spanwise_path path) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::path kernel;
    spanwise::detail::internals::contents(kernel) =
        args.enumerator(path, spanwise::detail::kernel_path::native, "path", "");
    const ternary::weights& w = args.required(weights, "weights").weights;
    if (scales == nullptr) return ternary::linear(q, args.in(x, "x"), w, args.out(y, "y"), kernel);
    ternary::linear(q, args.in(x, "x"), args.in(scales, "scales"), w, args.out(y, "y"), kernel);
  });
}

spanwise_status spanwise_ternary_quantise_weights(const spanwise_queue* queue,
                                                  const spanwise_tensor* master,
                                                  const spanwise_tensor* levels, float* scale) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    float& place = args.required(scale, "scale");
    place = ternary::quantise_weights(q, args.in(master, "master"), args.out(levels, "levels"));
  });
}

spanwise_status spanwise_ternary_quantise_activations(const spanwise_queue* queue,
                                                      const spanwise_tensor* x,
                                                      const spanwise_tensor* levels,
                                                      const spanwise_tensor* scales) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::quantise_activations(q, args.in(x, "x"), args.out(levels, "levels"),
                                  args.out(scales, "scales"));
  });
}

spanwise_status spanwise_ternary_rms_norm(const spanwise_queue* queue, const spanwise_tensor* x,
                                          const spanwise_tensor* gamma, float epsilon,
                                          const spanwise_tensor* y) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::rms_norm(q, args.in(x, "x"), args.in(gamma, "gamma"), epsilon, args.out(y, "y"));
  });
}

spanwise_status spanwise_ternary_rms_norm_quantise(const spanwise_queue* queue,
                                                   const spanwise_tensor* x,
                                                   const spanwise_tensor* gamma, float epsilon,
                                                   const spanwise_tensor* levels,
                                                   const spanwise_tensor* scales) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::rms_norm_quantise(q, args.in(x, "x"), args.in(gamma, "gamma"), epsilon,
                               args.out(levels, "levels"), args.out(scales, "scales"));
  });
}

spanwise_status spanwise_ternary_attention(
    const spanwise_queue* queue, spanwise_attention_layout layout, const spanwise_tensor* queries,
    const spanwise_tensor* keys, const spanwise_tensor* values, const spanwise_tensor* result,
    const spanwise_attention_options* options) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    const auto given = options != nullptr ? *options : spanwise_attention_options{};
    ternary::attention(
        q, static_cast<ternary::attention_layout>(layout), args.in(queries, "queries"),
        args.in(keys, "keys"), args.in(values, "values"), args.out(result, "result"),
        {.causal = given.causal != 0,
         .scale = given.scale != nullptr ? std::optional(*given.scale) : std::nullopt,
         .mask = args.optional(given.mask, "mask"),
         .key_counts = args.optional(given.key_counts, "key_counts")});
  });
}

spanwise_status spanwise_bitnet_rs_matmul_i2s(const spanwise_queue* queue, const spanwise_tensor* a,
                                              const spanwise_tensor* b, const spanwise_tensor* c) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::bitnet_rs::matmul_i2s(q, args.in(a, "a"), args.in(b, "b"), args.out(c, "c"));
  });
}

spanwise_status spanwise_bitnet_rs_quantise(const spanwise_queue* queue,
                                            spanwise_bitnet_rs_quantisation type,
                                            const spanwise_tensor* values,
                                            const spanwise_tensor* packed,
                                            const spanwise_tensor* scales) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::bitnet_rs::quantise(q, static_cast<ternary::bitnet_rs::quantisation>(type),
                                 args.in(values, "values"), args.out(packed, "packed"),
                                 args.out(scales, "scales"));
  });
}

spanwise_status spanwise_bitnet_rs_dequantise(const spanwise_queue* queue,
                                              spanwise_bitnet_rs_quantisation type,
                                              const spanwise_tensor* packed,
                                              const spanwise_tensor* scales,
                                              const spanwise_tensor* values) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::bitnet_rs::dequantise(q, static_cast<ternary::bitnet_rs::quantisation>(type),
                                   args.in(packed, "packed"), args.in(scales, "scales"),
                                   args.out(values, "values"));
  });
}

spanwise_status spanwise_bitnet_rs_i2s_matmul_f32(const spanwise_queue* queue,
                                                  const spanwise_tensor* x,
                                                  const spanwise_tensor* packed,
                                                  const spanwise_tensor* scales, int64_t block,
                                                  const spanwise_tensor* y) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::bitnet_rs::i2s_matmul_f32(q, args.in(x, "x"), args.in(packed, "packed"),
                                       args.in(scales, "scales"), block, args.out(y, "y"));
  });
}

spanwise_status spanwise_bitnet_rs_qk256_gemv(const spanwise_queue* queue, const spanwise_tensor* x,
                                              const spanwise_tensor* packed,
                                              const spanwise_tensor* y,
                                              const spanwise_tensor* scales) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::bitnet_rs::qk256_gemv(q, args.in(x, "x"), args.in(packed, "packed"), args.out(y, "y"),
                                   args.optional(scales, "scales"));
  });
}

spanwise_status spanwise_bitnet_rs_qk256_dequantise(const spanwise_queue* queue,
                                                    const spanwise_tensor* packed,
                                                    const spanwise_tensor* scales,
                                                    const spanwise_tensor* values) {
  return enter(__func__, queue, [&](const auto& args, const auto& q) {
    ternary::bitnet_rs::qk256_dequantise(q, args.in(packed, "packed"), args.in(scales, "scales"),
                                         args.out(values, "values"));
  });
}
