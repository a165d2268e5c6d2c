// The GEMM operation: validates a request once, and hands the problem to a kernel.
#include <spanwise/gemm.hpp>

#include "offload/gemm.hpp"
#include "src/gemm/implementation.hpp"
#include "src/gemm/validate.hpp"
#include "src/runtime/ieee_mode.hpp"
#include "src/runtime/packing.hpp"
#include "src/runtime/region_checks.hpp"

namespace spanwise {
namespace detail {
namespace {

constexpr gemm_implementation portable_implementation{
    [](const queue&, const gemm_problem&) {
      return gemm_choice{"gemm_portable", gemm_tier::exact, false};
    },
    [](const queue& where, operation&, const gemm_problem& problem) {
      settle_for_exact_tier(problem, "gemm_portable");
      portable_gemm(where, problem);
    }};

const gemm_implementation* native_implementation([[maybe_unused]] const queue& where) {
  if constexpr (SPANWISE_NATIVE) {
    if (where.device().kind == backend::cpu) return &native_cpu_gemm;
    if constexpr (SPANWISE_TARGET_NVIDIA) return &native_cuda_gemm;
    if constexpr (SPANWISE_TARGET_AMD) return &native_hip_gemm;
  }
  return nullptr;
}

const gemm_implementation& implementation_for(const queue& where, const gemm_request& request) {
  if (request.path == gemm_path::portable) return portable_implementation;
  if (const gemm_implementation* found = native_implementation(where)) return *found;
  if (request.path == gemm_path::native)
    refuse(errc::invalid_argument, request.name, ": this build has no native kernel for the ",
           to_string(where.device().kind), " back end; ask for the portable one, or for neither");
  return portable_implementation;
}

/// A valid request's memory as the kernel will use it. What is not read has no elements.
class operands {
 public:
  explicit operands(const gemm_request& request)
      : request_(request), regions_{request.a, request.b, request.c, request.bias} {
    validate(request);
    const auto rounded = [&](double value) {
      return request.input == element_type::f64 ? value : static_cast<float>(value);
    };
    alpha_ = rounded(request.alpha);
    beta_ = rounded(request.beta);
    regions_[c].purpose = beta_ == 0 ? use::overwrite : use::update;
    if (alpha_ == 0 || !has_work()) {
      regions_[a].extents[column_axis(request.a)] = 0;
      regions_[b].extents[row_axis(request.b)] = 0;
    }
  }

  bool has_work() const {
    return rows_of(request_.c) != 0 && columns_of(request_.c) != 0 && batches_of(request_.c) != 0;
  }

  std::span<region> regions() { return std::span(regions_).first(request_.bias.rank == 0 ? 3 : 4); }

  /// The regions must have their addresses.
  gemm_problem problem() const {
    return {rows_of(regions_[c]),
            columns_of(regions_[c]),
            columns_of(regions_[a]),
            batches_of(regions_[c]),
            request_.input,
            request_.output,
            request_.tier == gemm_tier::tensor,
            alpha_,
            beta_,
            matrix<const void>(regions_[a]),
            matrix<const void>(regions_[b]),
            matrix<void>(regions_[c]),
            regions_[bias].data};
  }

 private:
  enum { a, b, c, bias };

  template <class Data>
  static strided_matrix<Data> matrix(const region& memory) {
    return {memory.data, memory.strides[row_axis(memory)], memory.strides[column_axis(memory)],
            memory.rank == 3 ? memory.strides[0] : 0};
  }

  const gemm_request& request_;
  region regions_[4];
  double alpha_, beta_;
};

/// Gives a region the strides and the alignment that an operation would, without moving it.
void predict_placement(const queue_state& where, region& memory) {
  constexpr index_t allocation_alignment = 256;
  index_t address = allocation_alignment;
  if (memory.kind == memory_kind::array) {
    address += memory.offset * memory.element_bytes;
  } else if (memory.kind == memory_kind::device || where.on_host()) {
    // Sound: only the low bits matter, and the address is never followed.
    address = reinterpret_cast<std::intptr_t>(first_foreign_byte(memory));
  } else {
    pack_strides(memory);
  }
  memory.data = reinterpret_cast<void*>(address);  // Sound: it is never followed.
}

}  // namespace

void run_gemm(const queue& where, const gemm_request& request) {
  const ieee_mode mode;  // A subnormal alpha or beta must not count as zero.
  const gemm_implementation& implementation = implementation_for(where, request);
  operands memory(request);
  operation call(where, request.name, memory.regions());
  if (memory.has_work()) implementation.run(where, call, memory.problem());
  call.finish();
}

gemm_choice choose_gemm(const queue& where, const gemm_request& request) {
  const ieee_mode mode;
  const gemm_implementation& implementation = implementation_for(where, request);
  operands memory(request);
  queue_state& state = state_of(where);
  const held_queue held(state);
  check_regions(state, request.name, memory.regions());
  if (!memory.has_work()) return {"none", gemm_tier::exact, false};
  for (region& each : memory.regions()) predict_placement(state, each);
  return implementation.choose(where, memory.problem());
}

}  // namespace detail

bool has_native_gemm(const queue& where) { return detail::native_implementation(where) != nullptr; }

}  // namespace spanwise
