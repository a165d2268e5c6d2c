// Any arguments to the C, ternary, sgemm-bi and BLAS interfaces give a result or a clean refusal.
#include <spanwise/sgemm_bi.h>

#include <array>
#include <memory>

#include <spanwise/config.hpp>

#include "tests/fuzz/c_arguments.hpp"

namespace {

bool blas_refused = false;

}  // namespace

extern "C" {
void cblas_dgemm(int, int, int, int, int, int, double, const double*, int, const double*, int,
                 double, double*, int);
void cblas_dgbmv(int, int, int, int, int, int, double, const double*, int, const double*, int,
                 double, double*, int);
void cblas_dtpsv(int, int, int, int, int, const double*, double*, int);
void cblas_dsyr2(int, int, int, double, const double*, int, const double*, int, double*, int);
void cblas_dtrsm(int, int, int, int, int, int, int, double, const double*, int, double*, int);
void cblas_cherk(int, int, int, int, int, float, const void*, int, float, void*, int);
void cblas_xerbla(int, const char*, const char*, ...) { blas_refused = true; }
}

namespace {

struct call {
  choices& choose;
  const spanwise_queue* q;
  c_arguments make{choose};
  std::int64_t batches = size(3), m = size(20), n = size(40), k = size(300);

  std::int64_t size(int limit) { return choose.usually((1 + choose.below(limit)) % limit); }
  spanwise_type real() { return SPANWISE_F32 + choose.below(3); }
  float scale() { return choose.rarely() ? choose.ConsumeFloatingPoint<float>() : 0.5F; }

  /// As the library would round up, had it no limits.
  static std::int64_t pieces(std::int64_t count, std::int64_t size) {
    return count / size + (count % size > 0 ? 1 : 0);
  }

  spanwise_status gemm() {
    const spanwise_type type = choose.below(4), wide = type == SPANWISE_F64 ? type : SPANWISE_F32;
    const spanwise_gemm_options options{choose.ConsumeBool() ? make.vector(wide, n) : nullptr,
                                        choose.usually_32(choose.below(4) / 3),
                                        choose.usually_32(choose.below(3))};
    const auto *a = make.matrix(type, batches, m, k), *b = make.matrix(type, 1, k, n),
               *c = make.matrix(choose.ConsumeBool() ? type : wide, batches, m, n);
    spanwise_gemm_choice choice;
    const double alpha = choose.below(3) - 1, beta = choose.below(2);
    const spanwise_status foreseen =
        spanwise_query_gemm(q, alpha, a, b, beta, c, &options, &choice);
    const spanwise_status status = spanwise_gemm(q, alpha, a, b, beta, c, &options);
    require(foreseen == status, "a query refuses what the call would");
    return status;
  }

  spanwise_status complex_gemm() {
    const spanwise_type type = choose.ConsumeBool() ? SPANWISE_C64 : SPANWISE_C32;
    const auto *a = make.matrix(type, batches, m, k), *b = make.matrix(type, 1, k, n),
               *c = make.matrix(type, batches, m, n);
    const spanwise_gemm_options options{nullptr, choose.usually_32(0),
                                        choose.usually_32(choose.below(3))};
    return spanwise_complex_gemm(q, {scale(), choose.below(2) - 1.0}, a, choose.below(2), b,
                                 choose.below(2), {0, choose.below(2) - 1.0}, c, &options);
  }

  spanwise_status vectors() {
    constexpr std::array reductions{spanwise_sum, spanwise_reproducible_sum, spanwise_min,
                                    spanwise_max};
    double result = 0;
    const spanwise_type type = choose.below(4);
    const spanwise_vector* const x = make.vector(type, k);
    const int which = choose.below(6);
    if (which == 4) return spanwise_dot(q, x, make.vector(type, k), &result);
    if (which == 5) return spanwise_convert(q, x, make.vector(real(), k));
    return reductions[which](q, x, choose.rarely() ? nullptr : &result);
  }

  spanwise_status memory() {
    const std::int64_t bytes = size(300), step = 1;
    void* const host = make.memory({&bytes, 1}, {&step, 1}, 1);
    void* device = nullptr;
    if (const spanwise_status status = spanwise_allocate(q, bytes, &device)) return status;
    require(spanwise_copy_to_device(q, device, host, bytes) == SPANWISE_OK &&
                spanwise_copy_to_host(q, host, device, bytes) == SPANWISE_OK &&
                spanwise_free(q, device) == SPANWISE_OK && make.are_untouched(),
            "bytes come back from the device");
    return spanwise_free(q, host);
  }

  spanwise_status linear() {
    const spanwise_tensor* const master = make.tensor(real(), {n, k});
    if (master != nullptr && std::max(master->extents[0], master->extents[1]) > 1 << 14 &&
        std::min(master->extents[0], master->extents[1]) == 0)
      throw c_arguments::too_large{};
    spanwise_ternary_weights *one = nullptr, *both = nullptr;
    if (const spanwise_status status = spanwise_ternary_import_master(q, master, &one))
      return status;
    const std::unique_ptr<spanwise_ternary_weights, void (*)(spanwise_ternary_weights*)> owner(
        one, spanwise_ternary_weights_destroy);
    const spanwise_ternary_weights* const parts[] = {one, one, nullptr};
    if (spanwise_ternary_stack(q, parts, choose.usually(2), &both) == SPANWISE_OK)
      spanwise_ternary_weights_destroy(both);
    const bool is_quantised = choose.ConsumeBool();
    return spanwise_ternary_linear(q, make.tensor(is_quantised ? SPANWISE_I8 : real(), {m, k}),
                                   is_quantised ? make.tensor(SPANWISE_F32, {m}) : nullptr, one,
                                   make.tensor(real(), {m, n}), choose.usually_32(choose.below(3)));
  }

  spanwise_status rows() {
    const auto *x = make.tensor(real(), {m, k}), *gamma = make.tensor(real(), {k}),
               *levels = make.tensor(SPANWISE_I8, {m, k}), *scales = make.tensor(SPANWISE_F32, {m});
    float mean = 0;
    switch (choose.below(4)) {
      case 0:
        return spanwise_ternary_quantise_weights(q, x, levels, &mean);
      case 1:
        return spanwise_ternary_quantise_activations(q, x, levels, scales);
      case 2:
        return spanwise_ternary_rms_norm(q, x, gamma, scale(), make.tensor(real(), {m, k}));
      default:
        return spanwise_ternary_rms_norm_quantise(q, x, gamma, scale(), levels, scales);
    }
  }

  spanwise_status attention() {
    const std::int64_t heads = size(5), shared = size(3), features = size(40);
    const spanwise_attention_layout layout = choose.usually_32(choose.below(2));
    const auto of = [&](std::int64_t tokens, std::int64_t count) {
      return layout == SPANWISE_HEAD_MAJOR
                 ? make.tensor(real(), {batches, count, tokens, features})
                 : make.tensor(real(), {batches, tokens, count, features});
    };
    const float factor = scale();
    const spanwise_attention_options options{
        choose.below(2), choose.ConsumeBool() ? &factor : nullptr,
        choose.ConsumeBool() ? make.tensor(SPANWISE_F32, {m, n}) : nullptr,
        choose.ConsumeBool() ? make.tensor(SPANWISE_I32, {batches}) : nullptr};
    return spanwise_ternary_attention(q, layout, of(m, heads), of(n, shared), of(n, shared),
                                      of(m, heads), &options);
  }

  spanwise_status bitnet_rs() {
    const auto floats = [&](auto... extents) { return make.tensor(SPANWISE_F32, {extents...}); };
    const auto bytes = [&](auto... extents) { return make.tensor(SPANWISE_U8, {extents...}); };
    const int type = choose.below(3);
    const std::int64_t blocks = pieces(k, 32 << type), runs = pieces(k, 256);
    switch (choose.below(6)) {
      case 0:
        return spanwise_bitnet_rs_matmul_i2s(q, make.tensor(SPANWISE_I8, {m, k}), bytes(k, n),
                                             floats(m, n));
      case 1:
        return spanwise_bitnet_rs_quantise(q, choose.usually_32(type), floats(k),
                                           bytes(pieces(k, 4)), floats(blocks));
      case 2:
        return spanwise_bitnet_rs_dequantise(q, choose.usually_32(type), bytes(pieces(k, 4)),
                                             floats(blocks), floats(k));
      case 3:
        return spanwise_bitnet_rs_i2s_matmul_f32(q, floats(m, k), bytes(n, pieces(k, 4)),
                                                 floats(n, pieces(k, 32)), choose.usually(32),
                                                 floats(m, n));
      case 4:
        return spanwise_bitnet_rs_qk256_gemv(q, floats(m, k), bytes(n, 64 * runs), floats(m, n),
                                             floats(n, runs));
      default:
        return spanwise_bitnet_rs_qk256_dequantise(q, bytes(n, 64 * runs), floats(n, runs),
                                                   floats(n, k));
    }
  }

  /// Its engine is on the accelerator, whose memory in this build is the host's.
  spanwise_status sgemm_bi() {
    static_assert(SPANWISE_TARGET_EMULATED || SPANWISE_TARGET_CPU);
    static SgbEngine* const engine = [] {
      SgbEngine* made = nullptr;
      require(sgb_engine_create(0, &made) == SGB_OK, "there is an engine");
      return made;
    }();
    const auto dense = [&](std::int64_t rows, std::int64_t columns) {
      // Either side may be the one that is too large.
      if (rows > 1 << 14 || columns > 1 << 14)
        if (static_cast<long double>(rows) * columns <= 0x1p59L) throw c_arguments::too_large{};
      const std::int64_t extents[] = {rows, columns}, strides[] = {columns, 1};
      return reinterpret_cast<std::uint64_t>(make.memory(extents, strides, 4));
    };
    const std::uint64_t x = dense(m, k), w = dense(k, n), y = dense(m, n), bias = dense(1, n);
    const std::array<std::uint64_t, 3> roles[] = {{y, x, w}, {w, y, x}, {x, y, w}};
    constexpr std::array products{sgb_forward,    sgb_backward_dw,    sgb_backward_dx,
                                  sgb_forward_tc, sgb_backward_dw_tc, sgb_backward_dx_tc};
    const int which = choose.below(6);
    const auto [out, a, b] = roles[which % 3];
    const SgbGemm product{out, a, b, bias, m, k, n, choose.usually_32(choose.below(3)), 0};
    const std::int32_t status = products[which](engine, &product);
    require(status == SGB_OK || status == SGB_ERR_DTYPE || status == SGB_ERR_INVALID_ARG,
            "sgemm-bi blames the arguments");
    require(status == SGB_OK || make.are_untouched(), "sgemm-bi's refusal writes nothing");
    return SPANWISE_OK;
  }

  /// Its matrices are apart and roomy, because BLAS can report nothing but a bad number.
  spanwise_status blas() {
    constexpr int most = 12;
    const auto number = [&] {
      const std::int32_t value = choose.usually_32(choose.below(most));
      return value > most ? -value : value;
    };
    std::array<double, std::size_t{most} * most> a{}, b{}, c{};
    c.fill(1);
    const auto before = c;
    blas_refused = false;
    const auto flag = [&](int first, int count) {
      return choose.usually_32(first + choose.below(count));
    };
    const int order = flag(101, 2), trans = flag(111, 3), half = flag(121, 2),
              diagonal = flag(131, 2);
    const int rows = number(), columns = number(), depth = number(), lead = number(),
              lead_c = number();
    const int step = choose.below(7) - 3, alpha = choose.below(2), beta = choose.below(3);
    switch (choose.below(6)) {
      case 0:
        cblas_dgemm(order, trans, flag(111, 3), rows, columns, depth, alpha, a.data(), lead,
                    b.data(), number(), beta, c.data(), lead_c);
        break;
      case 1:
        cblas_dgbmv(order, trans, rows, columns, depth, number(), alpha, a.data(), lead, b.data(),
                    step, beta, c.data(), -step);
        break;
      case 2:
        cblas_dtpsv(order, half, trans, diagonal, rows, a.data(), c.data(), step);
        break;
      case 3:
        cblas_dsyr2(order, half, rows, alpha, a.data(), step, b.data(), 1, c.data(), lead_c);
        break;
      case 4:
        cblas_dtrsm(order, flag(141, 2), half, trans, diagonal, rows, columns, alpha, a.data(),
                    lead, c.data(), lead_c);
        break;
      default:
        cblas_cherk(order, half, trans, rows, depth, 1, a.data(), lead, 2, c.data(), lead_c);
    }
    require(!blas_refused || c == before, "BLAS's refusal writes nothing");
    return SPANWISE_OK;
  }
};

const spanwise_queue* queue_on(spanwise_backend backend) {
  spanwise_set_warning_handler([](const char*, void*) {}, nullptr);
  spanwise_queue* made = nullptr;
  require(spanwise_queue_create(backend, 0, &made) == SPANWISE_OK, "there is a queue");
  return made;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::array queues{queue_on(SPANWISE_CPU), queue_on(SPANWISE_AUTOMATIC)};
  constexpr std::array functions{&call::gemm, &call::vectors,     &call::memory,    &call::linear,
                                 &call::rows, &call::attention,   &call::bitnet_rs, &call::sgemm_bi,
                                 &call::blas, &call::complex_gemm};
  choices choose(data, size);
  const auto function = choose.PickValueInArray(functions);
  const spanwise_queue* const q = choose.PickValueInArray(queues);
  call one{choose, choose.rarely() ? nullptr : q};
  try {
    const spanwise_status status = (one.*function)();
    // A kernel checks what only the device can read, such as attention's key counts.
    const spanwise_status later = spanwise_queue_wait(q);
    require(later == SPANWISE_OK || later == SPANWISE_KERNEL_FAILURE, "the queue stays usable");
    if (status == SPANWISE_OK || status == SPANWISE_KERNEL_FAILURE) return 0;
    require(status <= SPANWISE_OVERFLOW, spanwise_last_error());
    require(*spanwise_last_error() != '\0', "a refusal has a message");
    require(one.make.are_untouched(), "a refusal writes nothing");
  } catch (const c_arguments::too_large&) {
    return -1;  // Keeps it out of the corpus.
  }
  return 0;
}
