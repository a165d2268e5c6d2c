// The floating-point mode that the numeric contract assumes.
#pragma once

#include <cstdint>

#if !defined(__x86_64__) && !defined(__aarch64__)
#include <cfenv>
#endif

namespace spanwise::detail {

/// While it lives, this thread rounds to nearest and keeps subnormals. A program linked with
/// -ffast-math starts with flush-to-zero on. Exception masks and flags are left alone.
class ieee_mode {
 public:
  ieee_mode() : changed_(read() & non_default_bits) {
    if (changed_ != 0) write(read() & ~non_default_bits);
  }
  ~ieee_mode() {
    if (changed_ != 0) write(read() | changed_);
  }
  ieee_mode(const ieee_mode&) = delete;
  ieee_mode& operator=(const ieee_mode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t non_default_bits = 0xe040;  // MXCSR: FTZ, rounding, DAZ.
  static std::uint64_t read() { return __builtin_ia32_stmxcsr(); }
  static void write(std::uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr std::uint64_t non_default_bits = 0x1c80000;  // FPCR: FZ, rounding, FZ16.
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  static_assert(FE_TONEAREST == 0);
  static constexpr std::uint64_t non_default_bits = ~std::uint64_t{0};
  static std::uint64_t read() { return static_cast<std::uint64_t>(std::fegetround()); }
  static void write(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }
#endif

  std::uint64_t changed_;
};

}  // namespace spanwise::detail
