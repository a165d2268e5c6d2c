// Every way in which a product can reach a kernel, so that one test body covers them all.
#pragma once

#include <spanwise/spanwise.h>

#include <spanwise/gemm.hpp>

#include "tests/operations/blas/gemm_case.hpp"
#include "tests/support/testing.hpp"

namespace spanwise::test {

using c_queue = std::shared_ptr<spanwise_queue>;

/// A queue of the C interface, by default for the device of `test_queue()`.
c_queue make_c_queue(backend kind = test_queue().device().kind);

/// A copy of a matrix's whole buffer in device memory.
class device_copy {
 public:
  device_copy(c_queue owner, const stored_matrix& matrix);
  ~device_copy();
  device_copy(const device_copy&) = delete;
  device_copy& operator=(const device_copy&) = delete;

  /// The first element; null for a matrix without a buffer.
  void* first() const { return first_; }
  void copy_back(stored_matrix& matrix) const;

 private:
  c_queue owner_;
  void* buffer_ = nullptr;
  void* first_ = nullptr;
};

struct route {
  queue cpp;
  c_queue c;
  bool is_native;
  bool through_c;
  /// Device memory reaches the kernel with its padding and alignment; host memory may be repacked.
  bool in_device_memory;

  std::string name() const;
  /// Returns C's buffer after the call. Throws `error` for a refusal through either interface.
  stored_matrix multiply(gemm_case inputs, gemm_tier tier = gemm_tier::exact) const;
};

/// For each path of `test_queue()`: C++ and C, with host or device memory.
/// The two kinds of memory take turns, so each interface and each path sees both.
std::vector<route> all_routes();

/// The routes through device memory: one for each kernel family.
std::vector<route> kernel_routes();

}  // namespace spanwise::test
