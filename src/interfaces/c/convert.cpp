// The C interface's conversions.
#include <spanwise/convert.hpp>

#include "src/interfaces/c/support.hpp"

namespace spanwise::detail {
namespace {

template <class Visit>
void visit_convertible(element_type type, Visit visit) {
  if (type == element_type::f32) visit(float{});
  if (type == element_type::bf16) visit(bf16{});
  if (type == element_type::f16) visit(f16{});
}

}  // namespace
}  // namespace spanwise::detail

spanwise_status spanwise_convert(const spanwise_queue* queue, const spanwise_vector* from,
                                 const spanwise_vector* to) {
  using namespace spanwise::detail;
  const c_arguments arguments{__func__};
  return with_status([&] {
    const spanwise::queue& where = arguments.queue_of(queue);
    const footprint source = arguments.footprint_of(from, use::read, "from");
    const footprint target = arguments.footprint_of(to, use::overwrite, "to");
    const element_type from_type = arguments.type_of(from->type, "from");
    const element_type to_type = arguments.type_of(to->type, "to");
    if (from_type == to_type || from_type == element_type::f64 || to_type == element_type::f64)
      refuse(spanwise::errc::invalid_argument, arguments.function, ": from is ", name_of(from_type),
             " and to is ", name_of(to_type), "; they must be two of f32, bf16 and f16");
    visit_convertible(from_type, [&]<class From>(From) {
      visit_convertible(to_type, [&]<class To>(To) {
        if constexpr (!std::is_same_v<From, To>)
          spanwise::convert(where, vector_part<const From>(source), vector_part<To>(target));
      });
    });
  });
}
