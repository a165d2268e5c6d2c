// Makes a call of the group Blas to a host's BLAS, through its Fortran names.
#pragma once

#include <dlfcn.h>

#include <stdexcept>

#include "bench/kernels/blas/calls.hpp"
#include "bench/suite/implementation.hpp"

namespace bench::blas {

/// Opened apart, since linking to it would take the place of OpenBLAS.
inline void* spanwise_library() {
  static void* const library = dlopen(BENCH_BLAS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error("cannot open " BENCH_BLAS_LIBRARY);
  return library;
}

/// Every call writes "out", and reads some of "a", "x" and "y". In level 3 those are all matrices.
template <class Real>
rep host_call(void* library, call which, pointer_workspace& data) {
  const gemm_shape shape = data.definition().shape;
  if (shape.n > INT_MAX) throw std::runtime_error("the size needs more than 32 bits");
  const auto input = [&](const char* name) -> const void* {
    for (const buffer& each : data.definition().buffers)
      if (each.name == name) return data.untyped_pointer(name);
    return nullptr;
  };
  const void *const a = input("a"), *const x = input("x"), *const y = input("y");
  const bool returns_value = which.kind <= routine::asum;
  Real* const out = returns_value ? data.result<Real>("out") : data.pointer<Real>("out");

  const auto find = [&]<class Result = void>(const std::string& name, Result* = nullptr) {
    void* const found = dlsym(library, name.c_str());
    if (found == nullptr) throw std::runtime_error("the BLAS has no " + name);
    return [found](auto*... arguments) {
      return reinterpret_cast<Result (*)(decltype(arguments)...)>(found)(arguments...);
    };
  };
  const auto named = [&](const char* real, const char* complex = nullptr) {
    return which.letter + std::string(which.is_complex() && complex ? complex : real) + "_";
  };
  const std::string real_letter = !which.is_complex() ? "" : which.is_single() ? "s" : "d";
  static constexpr int step = 1, reach = band_reach, diagonals = 2 * band_reach + 1;
  static constexpr Real one[] = {1, 0}, zero[] = {0, 0};
  static constexpr Real alpha[] = {alpha_parts[0], alpha_parts[1]};
  static constexpr Real flips[2][2] = {{sign_change[0], sign_change[1]}, {turn[0], turn[1]}};
  const auto n = static_cast<int>(shape.n);
  const char* const trans = shape.transpose_a ? "T" : "N";
  const char* const side = shape.transpose_b ? "R" : "L";

  using enum routine;
  switch (which.kind) {
    case dot:
      if (which.is_complex()) {
        return [=, f = find(named("dotc"), static_cast<std::array<Real, 2>*>(nullptr))] {
          std::ranges::copy(f(&n, x, &step, y, &step), out);
        };
      }
      return [=, f = find(named("dot"), out)] { *out = f(&n, x, &step, y, &step); };
    case nrm2:
    case asum:
      return [=, f = find(real_letter + named(which.kind == nrm2 ? "nrm2" : "asum"), out)] {
        *out = f(&n, x, &step);
      };
    case axpy:
      return [=, f = find(named("axpy"))] { f(&n, alpha, x, &step, out, &step); };
    case scal:
      return [=, f = find(named("scal"))] { f(&n, flips[which.is_complex()], out, &step); };
    case gemv:
      return [=, f = find(named("gemv"))] {
        f(trans, &n, &n, one, a, &n, x, &step, zero, out, &step);
      };
    case gbmv:
      return [=, f = find(named("gbmv"))] {
        f(trans, &n, &n, &reach, &reach, one, a, &diagonals, x, &step, zero, out, &step);
      };
    case symv:
      return [=, f = find(named("symv", "hemv"))] {
        f("L", &n, one, a, &n, x, &step, zero, out, &step);
      };
    case spmv:
      return
          [=, f = find(named("spmv", "hpmv"))] { f("L", &n, one, a, x, &step, zero, out, &step); };
    case trmv:
    case trsv:
      return [=, f = find(named(which.kind == trmv ? "trmv" : "trsv"))] {
        f("L", trans, "N", &n, a, &n, out, &step);
      };
    case ger:
      return [=, f = find(named("ger", "gerc"))] { f(&n, &n, alpha, x, &step, y, &step, out, &n); };
    case syr2:
      return
          [=, f = find(named("syr2", "her2"))] { f("L", &n, alpha, x, &step, y, &step, out, &n); };
    case gemm:
      return [=, f = find(named("gemm"))] {
        f("N", "N", &n, &n, &n, one, a, &n, x, &n, zero, out, &n);
      };
    case symm:
    case hemm:
      return [=, f = find(named(which.kind == symm ? "symm" : "hemm"))] {
        f("L", "L", &n, &n, one, a, &n, x, &n, zero, out, &n);
      };
    case syrk:
    case herk:
      return [=, f = find(named(which.kind == syrk ? "syrk" : "herk"))] {
        f("L", "N", &n, &n, one, a, &n, zero, out, &n);
      };
    case syr2k:
    case her2k:
      return [=, f = find(named(which.kind == syr2k ? "syr2k" : "her2k"))] {
        f("L", "N", &n, &n, one, a, &n, x, &n, zero, out, &n);
      };
    case trmm:
    case trsm:
      return [=, f = find(named(which.kind == trmm ? "trmm" : "trsm"))] {
        f(side, "L", "N", "N", &n, &n, one, a, &n, out, &n);
      };
  }
  throw std::logic_error("unknown routine");
}

inline rep host_call(void* library, call which, pointer_workspace& data) {
  return which.is_single() ? host_call<float>(library, which, data)
                           : host_call<double>(library, which, data);
}

}  // namespace bench::blas
