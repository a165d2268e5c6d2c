// BLAS routines beside the vendors'. Spanwise_BLAS is the BLAS library, and Spanwise a queue's
// routine. The library's result is the reference: the vendor's must be near it, and the queue's
// must have its bits.
#include <complex>
#include <cstring>

#include "bench/kernels/sections.hpp"

#include "bench/kernels/blas/calls.hpp"
#if BENCH_PROBLEM || BENCH_OPENBLAS
#include "bench/kernels/blas/host_library.hpp"
#endif

namespace bench::blas {

#if BENCH_PROBLEM

/// Sizes that one core's L2 cache holds, for levels 1 and 2.
constexpr index cached_sides[] = {8192, 128};

template <class Real>
filler<Real> random_values(std::uint64_t seed, double lowest) {
  return tabulate(
      [=](index i) { return static_cast<Real>(lowest + (1 - lowest) * random_fraction(seed, i)); });
}

/// So near the identity that it can be applied again and again.
template <class Real>
filler<Real> mild_triangle(index n, index parts) {
  return tabulate([=](index i) {
    const bool is_one = i % parts == 0 && i / parts % (n + 1) == 0;
    return static_cast<Real>(is_one ? 1 : (random_fraction(1, i) - 0.5) / 256 / real(n));
  });
}

/// `is_other_way` transposes the matrix in level 2, and puts the triangle on the right in level 3.
template <class Real>
problem define(call which, index n, bool is_other_way, const std::string& label) {
  using enum routine;
  const routine kind = which.kind;
  const auto is_any = [kind](auto... kinds) { return ((kind == kinds) || ...); };
  const index parts = which.is_complex() ? 2 : 1, square = n * n * parts;
  const index operand = which.level() == 3 ? square : n * parts;
  const bool is_triangular = is_any(trmv, trsv, trmm, trsm), is_update = is_any(axpy, ger, syr2);
  const bool accumulates = is_triangular || is_update || kind == scal;

  // Where reps add up, their checksums are compared, and those must not cancel.
  const double lowest = accumulates || kind == dot ? 0 : -1;
  const index stored = kind == gbmv   ? (2 * band_reach + 1) * n * parts
                       : kind == spmv ? n * (n + 1) / 2 * parts
                                      : square;
  std::vector<buffer> buffers;
  if (which.level() > 1 && !is_update)
    buffers.push_back(input(
        "a", stored, is_triangular ? mild_triangle<Real>(n, parts) : random_values<Real>(1, -1)));
  if (!is_triangular && !is_any(scal, syrk, herk))
    buffers.push_back(input("x", operand, random_values<Real>(2, lowest)));
  if (is_any(dot, ger, syr2))
    buffers.push_back(input("y", operand, random_values<Real>(3, lowest)));
  buffers.push_back(
      kind <= asum
          ? result("out", kind == dot ? parts : 1, constant(Real{0}), checksum_share::plain)
          : output("out", is_any(ger, syr2) ? square : operand, random_values<Real>(4, 0)));

  const double terms = kind == gbmv ? 2 * band_reach + 1 : real(n);
  const double elements = which.level() == 1 ? 1 : which.level() == 2 ? real(n) : real(n) * real(n);
  const double share = is_triangular || is_any(syrk, herk, scal, asum) ? 0.5
                       : is_any(syr2k, her2k)                          ? 2
                                                                       : 1;
  problem made{
      .size = which.level() == 1 ? n : n * n,
      .shape = {n, n, n, 1, is_other_way && which.level() == 2, is_other_way && which.level() == 3},
      .label = label,
      .buffers = buffers,
      .flops = 2 * share * terms * elements * real(is_any(nrm2, asum) ? parts : parts * parts),
      .accumulates = accumulates,
      .tolerance = (16 + 8 * std::sqrt(terms)) * std::numeric_limits<Real>::epsilon(),
      .magnitude = accumulates ? 0 : std::sqrt(terms) / 3};
  if (accumulates) made.bytes_read += made.bytes_written;
  if (is_any(symv, trmv, trsv, syr2)) made.bytes_read /= 2, made.bytes_written /= 2;
  made.reference = [which](const dataset& initial) {
    pointer_workspace data(initial, host_space);
    host_call(spanwise_library(), which, data)();
    return all_outputs(data).front();
  };
  return made;
}

std::vector<problem> problems_of(call which, const sizing& asked) {
  using enum routine;
  const routine kind = which.kind;
  std::vector<problem> problems;
  const auto add = [&](index n, const std::string& label) {
    const auto define_one = which.is_single() ? define<float> : define<double>;
    problems.push_back(define_one(which, n, false, label));
    if (kind == gemv || kind == gbmv || kind == trmv || kind == trsv)
      problems.push_back(define_one(which, n, true, label + "_transposed"));
    if (kind == trmm || kind == trsm)
      problems.push_back(define_one(which, n, true, label + "_right"));
  };
  const index side = which.level() == 1 ? asked.size : square_side(asked.size);
  add(side, "large");
  if (which.level() < 3) add(std::min(side, cached_sides[which.level() - 1]), "cached");
  return problems;
}

const registration added = [] {
  constexpr index sizes[] = {1 << 25, index{4096} * 4096, index{2048} * 2048};
  constexpr baseline_variant library{.name = "Spanwise_BLAS",
                                     .runs_on = site::host,
                                     .space = host_space,
                                     .threads = thread_pool::spanwise_blas};
  int position = 0;
  for (const call which : all_calls()) {
    add_kernel(which.name(), [which](const sizing& asked) { return problems_of(which, asked); },
               {.reps = 1, .size = sizes[which.level() - 1], .position = ++position});
    add_baseline(which.name(), library, [which](pointer_workspace& data) {
      return host_call(spanwise_library(), which, data);
    });
  }
  return registration{};
}();

#elif BENCH_OPENBLAS

const registration added = [] {
  for (const call which : all_calls()) {
    add_baseline(which.name(), host::vendor,
                 [which](pointer_workspace& data) { return host_call(RTLD_DEFAULT, which, data); });
  }
  return registration{};
}();

#elif BENCH_CUBLAS

using namespace gpu;

/// cuBLAS's functions for one type. A real type has its symmetric ones in the Hermitian places.
template <class T, class Real, auto Dot, auto Nrm2, auto Axpy, auto Gemv, auto Ger, auto Syrk,
          auto Herk, auto Trmm, auto Trsm>
rep cublas_call(call which, pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const auto n = static_cast<int>(shape.n);
  const auto at = [&](const char* name) { return static_cast<T*>(data.untyped_pointer(name)); };
  const auto number = [](double re, double im) {
    const Real parts[] = {static_cast<Real>(re), static_cast<Real>(im)};
    T value;
    std::memcpy(&value, parts, sizeof value);
    return value;
  };
  const T one = number(1, 0), zero = number(0, 0), alpha = number(alpha_parts[0], alpha_parts[1]);
  cublasHandle_t handle = cublas_handle();
  constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  const cublasOperation_t trans = shape.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
  const cublasSideMode_t side = shape.transpose_b ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT;

  using enum routine;
  switch (which.kind) {
    case dot:
      return [=, x = at("x"), y = at("y"), out = data.result<Real>("out")] {
        T sum;
        check_cublas(Dot(handle, n, x, 1, y, 1, &sum));
        std::memcpy(out, &sum, sizeof sum);
      };
    case nrm2:
      return [=, x = at("x"), out = data.result<Real>("out")] {
        check_cublas(Nrm2(handle, n, x, 1, out));
      };
    case axpy:
      return [=, x = at("x"), y = at("out")] { check_cublas(Axpy(handle, n, &alpha, x, 1, y, 1)); };
    case gemv:
      return [=, a = at("a"), x = at("x"), y = at("out")] {
        check_cublas(Gemv(handle, trans, n, n, &one, a, n, x, 1, &zero, y, 1));
      };
    case ger:
      return [=, x = at("x"), y = at("y"), a = at("out")] {
        check_cublas(Ger(handle, n, n, &alpha, x, 1, y, 1, a, n));
      };
    case syrk:
      return [=, a = at("a"), c = at("out")] {
        check_cublas(Syrk(handle, lower, trans, n, n, &one, a, n, &zero, c, n));
      };
    case herk:
      return [=, a = at("a"), c = at("out"), alone = Real{1}, none = Real{0}] {
        check_cublas(Herk(handle, lower, trans, n, n, &alone, a, n, &none, c, n));
      };
    case trmm:  // In place, as BLAS's is.
      return [=, a = at("a"), b = at("out")] {
        check_cublas(
            Trmm(handle, side, lower, trans, CUBLAS_DIAG_NON_UNIT, n, n, &one, a, n, b, n, b, n));
      };
    default:
      return [=, a = at("a"), b = at("out")] {
        check_cublas(
            Trsm(handle, side, lower, trans, CUBLAS_DIAG_NON_UNIT, n, n, &one, a, n, b, n));
      };
  }
}

const registration added = [] {
  // clang-format off
  constexpr auto s = cublas_call<float, float, cublasSdot, cublasSnrm2, cublasSaxpy, cublasSgemv,
      cublasSger, cublasSsyrk, cublasSsyrk, cublasStrmm, cublasStrsm>;
  constexpr auto d = cublas_call<double, double, cublasDdot, cublasDnrm2, cublasDaxpy, cublasDgemv,
      cublasDger, cublasDsyrk, cublasDsyrk, cublasDtrmm, cublasDtrsm>;
  constexpr auto c = cublas_call<cuComplex, float, cublasCdotc, cublasScnrm2, cublasCaxpy,
      cublasCgemv, cublasCgerc, cublasCsyrk, cublasCherk, cublasCtrmm, cublasCtrsm>;
  constexpr auto z = cublas_call<cuDoubleComplex, double, cublasZdotc, cublasDznrm2, cublasZaxpy,
      cublasZgemv, cublasZgerc, cublasZsyrk, cublasZherk, cublasZtrmm, cublasZtrsm>;
  // clang-format on
  for (const call which : all_calls()) {
    const auto prepare = which.is_complex()  ? (which.is_single() ? c : z)
                         : which.is_single() ? s
                                             : d;
    if (which.runs_on_queues())
      add_baseline(which.name(), vendor,
                   [=](pointer_workspace& data) { return prepare(which, data); });
  }
  return registration{};
}();

#elif BENCH_SPANWISE

template <class T, class Real>
rep queue_call(call which, array_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  const index n = shape.n;
  const auto vector = [&](const char* name) { return data.numbers<T, Real>(name); };
  const auto matrix = [&](const char* name) -> sw::part_of<T, 2, sw::layout_stride> {
    const auto by_rows = vector(name).reshaped(n, n);
    if (shape.transpose_a) return by_rows;
    return by_rows.transposed();
  };
  sw::detail::factor_t<T> alpha = alpha_parts[0];
  if constexpr (!std::is_same_v<T, Real>) alpha.imag(alpha_parts[1]);
  constexpr sw::triangle lower = sw::triangle::lower;
  const sw::queue q = data.queue();

  using enum routine;
  switch (which.kind) {
    case dot:
      return [=, x = vector("x"), y = vector("y"), out = data.result<Real>("out")] {
        const T sum = sw::dot(q, sw::conjugated(x), y);
        std::memcpy(out, &sum, sizeof sum);
      };
    case nrm2:
      return [=, x = vector("x"), out = data.result<Real>("out")] { *out = sw::nrm2(q, x); };
    case axpy:
      return [=, x = vector("x"), y = vector("out")] { sw::axpy(q, alpha, x, y); };
    case gemv:
      return [=, a = matrix("a"), x = vector("x"), y = vector("out")] { sw::gemv(q, a, x, y); };
    case ger:
      return [=, x = vector("x"), y = vector("y"), a = matrix("out")] {
        sw::ger(q, alpha, x, sw::conjugated(y), a);
      };
    case syrk:
      return [=, a = matrix("a"), c = matrix("out")] { sw::syrk(q, lower, a, c); };
    case herk:
      return [=, a = matrix("a"), c = matrix("out")] { sw::herk(q, lower, a, c); };
    case trmm:
      return [=, a = matrix("a"), b = matrix("out")] {
        sw::trmm(q, lower, a, b, {.on_right = shape.transpose_b});
      };
    default:
      return [=, a = matrix("a"), b = matrix("out")] {
        sw::trsm(q, lower, a, b, {.on_right = shape.transpose_b});
      };
  }
}

const registration added = [] {
  for (const call which : all_calls()) {
    if (!which.runs_on_queues()) continue;
    const auto prepare =
        which.is_complex()
            ? (which.is_single() ? queue_call<std::complex<float>, float>
                                 : queue_call<std::complex<double>, double>)
            : (which.is_single() ? queue_call<float, float> : queue_call<double, double>);
    add_implementation({.kernel = which.name(),
                        .variant = "Spanwise",
                        .runs_on = site::either,
                        .prepare =
                            [=](const dataset& initial, bool on_device) {
                              auto data = std::make_unique<array_workspace>(initial, on_device);
                              rep run = prepare(which, *data);
                              return trial{std::move(data), std::move(run)};
                            },
                        .features = {"blas"},
                        .bitwise = true});
  }
  return registration{};
}();

#endif

}  // namespace bench::blas
