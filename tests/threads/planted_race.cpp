// A kernel with a real race, which shows that the tsan preset would notice one.
#include <spanwise/array.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/unsafe_split.hpp>

namespace sw = spanwise;

namespace {

struct one_element_for_all {
  sw::index_t count() const { return 1 << 20; }
  sw::index_t& chunk(sw::view<sw::index_t> whole, sw::index_t /*item*/) const { return whole(0); }
};

}  // namespace

int main() {
  const sw::queue q(sw::backend::cpu);
  sw::array<sw::index_t> total(q, 1);
  sw::launch(q, sw::args(sw::update(sw::unsafe_split(total, one_element_for_all{}))),
             [](sw::index_t i, sw::index_t& sum) { sum += i; });
  q.wait();
}
