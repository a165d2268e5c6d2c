#include <span>

#include <spanwise/borrow.hpp>
#include <spanwise/copy.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::runtime {
namespace {

rep allocate(array_workspace& data) {
  return [q = data.queue(), n = data.extent(), usable = data.result("usable")] {
    sw::array<double> values(q, n);  // Its first use gives it memory.
    const auto loan = sw::borrow_on_stream(q, sw::args(sw::overwrite(sw::elements(values))));
    *usable = is_usable_allocation(loan.get<0>().whole().data());
  };
}

rep upload(array_workspace& data) {
  const std::span source(data.initial().values("source"), data.extent());
  return [source, q = data.queue(), copy = data.part("copy")] { sw::copy(q, source, copy); };
}

rep download(array_workspace& data) {
  const std::span copy(data.result("copy"), data.extent());
  return [copy, q = data.queue(), source = data.part("source")] { sw::copy(q, source, copy); };
}

const registration added({spanwise_variant("Runtime_ALLOCATE", allocate, {"borrow"}),
                          spanwise_variant("Runtime_UPLOAD", upload, {"copy"}),
                          spanwise_variant("Runtime_DOWNLOAD", download, {"copy"})});

}  // namespace
}  // namespace bench::kernels::runtime
