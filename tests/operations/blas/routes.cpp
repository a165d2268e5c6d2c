#include "tests/operations/blas/routes.hpp"

namespace spanwise::test {
namespace {

void throw_unless_ok(spanwise_status status) {
  if (status != SPANWISE_OK) throw error(static_cast<errc>(status), spanwise_last_error());
}

struct addresses {
  void *a, *b, *c, *bias;
};

template <class T>
part_of<T, 3, layout_stride> part_at(void* first, const stored_matrix& matrix,
                                     bool in_device_memory) {
  const placement& place = matrix.place;
  const view<T, 3, layout_stride> memory(
      static_cast<T*>(first), {matrix.batches, matrix.rows, matrix.columns},
      {place.batch_stride, place.row_stride, place.column_stride});
  return in_device_memory ? on_device(memory) : as_part(memory);
}

template <class Input, class Output>
void multiply_typed(const route& via, const gemm_case& inputs, addresses at, gemm_tier tier) {
  using real = std::conditional_t<std::is_same_v<Input, double>, double, float>;
  gemm_options<real> options{.alpha = inputs.alpha, .beta = inputs.beta, .tier = tier};
  if (at.bias != nullptr) {
    const view bias(static_cast<real*>(at.bias), inputs.bias.columns);
    options.bias = via.in_device_memory ? on_device(bias) : as_part(bias);
  }
  const auto a = part_at<Input>(at.a, inputs.a, via.in_device_memory);
  const auto b = part_at<Input>(at.b, inputs.b, via.in_device_memory);
  const auto c = part_at<Output>(at.c, inputs.c, via.in_device_memory);
#if SPANWISE_NATIVE
  if (via.is_native) return gemm(via.cpp, a, b, c, options, native);
#endif
  gemm(via.cpp, a, b, c, options, portable);
}

void multiply_in_cpp(const route& via, const gemm_case& inputs, addresses at, gemm_tier tier) {
  // In the order of all_gemm_types.
  constexpr std::array typed{multiply_typed<double, double>, multiply_typed<float, float>,
                             multiply_typed<bf16, bf16>,     multiply_typed<bf16, float>,
                             multiply_typed<f16, f16>,       multiply_typed<f16, float>};
  for (std::size_t i = 0; i < typed.size(); ++i)
    if (all_gemm_types[i].input == inputs.a.type && all_gemm_types[i].output == inputs.c.type)
      typed[i](via, inputs, at, tier);
  via.cpp.wait();
}

void multiply_in_c(const route& via, const gemm_case& inputs, addresses at, gemm_tier tier) {
  const spanwise_memory memory = via.in_device_memory ? SPANWISE_DEVICE : SPANWISE_HOST;
  const auto described = [&](void* first, const stored_matrix& matrix) {
    const placement& place = matrix.place;
    return spanwise_matrix{first,
                           static_cast<spanwise_type>(matrix.type),
                           memory,
                           matrix.batches,
                           matrix.rows,
                           matrix.columns,
                           place.batch_stride,
                           place.row_stride,
                           place.column_stride};
  };
  const spanwise_matrix a = described(at.a, inputs.a), b = described(at.b, inputs.b);
  const spanwise_matrix c = described(at.c, inputs.c);
  const spanwise_vector bias{at.bias, static_cast<spanwise_type>(inputs.bias.type), memory,
                             inputs.bias.columns, 1};
  const spanwise_gemm_options options{
      at.bias != nullptr ? &bias : nullptr, static_cast<spanwise_tier>(tier),
      via.is_native ? SPANWISE_PATH_NATIVE : SPANWISE_PATH_PORTABLE};
  throw_unless_ok(spanwise_gemm(via.c.get(), inputs.alpha, &a, &b, inputs.beta, &c, &options));
}

}  // namespace

c_queue make_c_queue(backend kind) {
  spanwise_queue* made = nullptr;
  throw_unless_ok(spanwise_queue_create(static_cast<spanwise_backend>(kind), 0, &made));
  return {made, spanwise_queue_destroy};
}

device_copy::device_copy(c_queue owner, const stored_matrix& matrix) : owner_(std::move(owner)) {
  if (matrix.bytes.empty()) return;
  throw_unless_ok(spanwise_allocate(owner_.get(), matrix.bytes.size(), &buffer_));
  throw_unless_ok(
      spanwise_copy_to_device(owner_.get(), buffer_, matrix.bytes.data(), matrix.bytes.size()));
  first_ = matrix.first_in(buffer_);
}

device_copy::~device_copy() { spanwise_free(owner_.get(), buffer_); }

void device_copy::copy_back(stored_matrix& matrix) const {
  throw_unless_ok(
      spanwise_copy_to_host(owner_.get(), matrix.bytes.data(), buffer_, matrix.bytes.size()));
}

std::string route::name() const {
  return detail::join({to_string(cpp.device().kind), is_native ? ", native" : ", portable",
                       through_c ? ", C" : ", C++",
                       in_device_memory ? ", device memory" : ", host memory"});
}

stored_matrix route::multiply(gemm_case inputs, gemm_tier tier) const {
  const auto call = through_c ? multiply_in_c : multiply_in_cpp;
  if (in_device_memory) {
    const device_copy a(c, inputs.a), b(c, inputs.b), out(c, inputs.c), bias(c, inputs.bias);
    call(*this, inputs, {a.first(), b.first(), out.first(), bias.first()}, tier);
    out.copy_back(inputs.c);
  } else {
    void* const bias = inputs.bias.bytes.empty() ? nullptr : inputs.bias.first();
    call(*this, inputs, {inputs.a.first(), inputs.b.first(), inputs.c.first(), bias}, tier);
  }
  return std::move(inputs.c);
}

std::vector<route> all_routes() {
  std::vector<route> routes;
  const queue& where = test_queue();
  const c_queue c = make_c_queue();
  for (const bool is_native : {false, true}) {
    if (is_native && !has_native_gemm(where)) continue;
    for (const bool through_c : {false, true})
      routes.push_back({where, c, is_native, through_c, through_c != is_native});
  }
  return routes;
}

std::vector<route> kernel_routes() {
  std::vector<route> routes = all_routes();
  std::erase_if(routes, [](const route& via) { return !via.in_device_memory; });
  return routes;
}

}  // namespace spanwise::test
