// Memory that is mirrored or on loan, and is used in another way meanwhile.
#include <spanwise/copy.hpp>
#include <spanwise/object_mirror.hpp>
#include <spanwise/reduce.hpp>

#include "tests/runtime/borrowed_loop.hpp"

namespace {

struct world {
  std::vector<double> height;
  std::array<double, 3> gravity;
};

void double_each(const sw::queue& q, auto&& memory) {
  sw::launch(q, sw::args(sw::update(sw::elements(memory))), [](auto, double& x) { x *= 2; });
}

double total_of(const sw::queue& q, const auto& memory) {
  double total = 0;
  sw::launch(q, sw::args(sw::read(sw::elements(memory)), sw::reduce(sw::sum, total)),
             [](auto, double x, auto sum) { sum += x; });
  return total;
}

}  // namespace

SPANWISE_MEMBERS(world, height, gravity);

TEST_CASE("a mirrored container is recognised when it is passed again") {
  const sw::queue& q = test_queue();
  std::vector<double> v(1000, 1.0);
  {
    sw::mirror outer(q, v);
    double_each(q, outer);
    CHECK(total_of(q, v) == 2000);
    double_each(sw::queue(sw::backend::cpu), sw::view(v.data(), 10));
    {
      sw::mirror inner(q, sw::view(v.data() + 5, 100));
      double_each(q, inner);
      CHECK(total_of(q, outer) == 2000 + 20 + 20 + 190);
      double_each(q, outer);
    }
    CHECK(v[5] == 16);
    sw::fill(q, std::span(v).last(1), 7.0);
  }
  CHECK(v[0] == 8);
  CHECK(v[999] == 7);
}

TEST_CASE("a launch may write a mirrored container by one way only") {
  const sw::queue& q = test_queue();
  std::vector<double> v(2000, 1.0);
  sw::mirror m(q, v);
  sw::copy(q, m.part({0, 1000}), sw::view(v.data() + 1000, 1000));
  sw::launch(q,
             sw::args(sw::read(sw::elements(m.part({0, 1}))),
                      sw::update(sw::elements(sw::view(&v[1], 1)))),
             [](auto, double in, double& out) { out += in; });
  CHECK(total_of(q, m) == 2001);
  if (q.device().kind == sw::backend::cpu) return;
  check_error(sw::errc::overlap, "by another way", [&] {
    sw::launch(q,
               sw::args(sw::update(sw::elements(m.part({0, 1}))),
                        sw::update(sw::elements(sw::view(&v[1], 1)))),
               [](auto, double& first, double& second) { first = second = 0; });
  });
}

TEST_CASE("a mirrored container that grows or is swapped is refused") {
  const sw::queue& q = test_queue();
  std::vector<double> v(100, 1.0), other(100);
  v.reserve(101);
  sw::mirror m(q, v);
  const auto part = m.whole();
  v.push_back(1);
  check_error(sw::errc::invalid_argument, "100 elements has moved or changed its size",
              [&] { double_each(q, part); });
  v.pop_back();
  v.swap(other);
  check_error(sw::errc::invalid_argument, "has moved", [&] { m.read_on_host(); });
  v.swap(other);
  double_each(q, m);
  CHECK(m.read_on_host()(99) == 2);
}

TEST_CASE("a mirrored object's small members are seen when the host changes them") {
  const sw::queue& q = test_queue();
  world w{std::vector<double>(1000, 1.0), {0, 0, 1}};
  sw::object_mirror state(q, w);
  const auto fall = [&] {
    sw::launch(q,
               sw::args(sw::update(sw::elements(state.parts().height)),
                        sw::read(sw::only<&world::gravity>(state))),
               [](auto, double& height, auto own) { height += own.gravity[2]; });
  };
  fall();
  w.gravity[2] = 5;
  fall();
  double_each(q, state.parts().gravity);
  w.gravity[0] = 3;  // While the device has the latest of the others.
  double total = 0;
  sw::launch(q, sw::args(sw::items(1), sw::read(w), sw::reduce(sw::sum, total)),
             [](auto, auto own, auto sum) { sum += own.height[999] + 100 * own.gravity[2]; });
  CHECK(total == 1007);
  CHECK(total_of(q, state.parts().gravity) == 13);
}

TEST_CASE("a loan's outputs are seen while it is open, and it sees what happens meanwhile") {
  const sw::queue& q = test_queue();
  sw::array<double> a(q, 1000);
  const auto kept = a.update_on_host();
  {
    const auto loan = sw::borrow(q, sw::args(sw::overwrite(sw::elements(a))));
    add_in_own_region(loan, 2);
    CHECK(kept(5) == 2);
    CHECK(total_of(q, a) == 2000);
    double_each(q, a);
    add_in_own_region(loan, 1);
    kept(0) += 100;
    add_in_own_region(loan, 1);
    a.update_on_host()(1) = -1;
  }
  CHECK(to_vector(a)[0] == 106);
  CHECK(to_vector(a)[1] == -1);
  CHECK(to_vector(a)[2] == 6);
}

TEST_CASE("loans of one container agree, and an exception in one loses nothing") {
  const sw::queue& q = test_queue();
  std::vector<double> v(2000, 0.0);
  const auto evens = sw::view(v.data(), 2000).every(2);
  try {
    const auto whole = sw::borrow(q, sw::args(sw::overwrite(sw::elements(v))));
    add_in_own_region(whole, 1);
    const auto some = sw::borrow(q, sw::args(sw::update(sw::elements(evens))));
    add_in_own_region(some, 10);
    add_in_own_region(whole, 100);
    CHECK(total_of(q, v) == 2000 * 101 + 10'000);
    add_in_own_region(some, 1000);
    throw std::logic_error("the caller's own");
  } catch (const std::logic_error&) {
    CHECK(v[1998] == 1111);
  }
  {
    const auto some = sw::borrow(q, sw::args(sw::update(sw::elements(evens))));
    add_in_own_region(some, 1);
    v[1] = -1;  // A gap, which is not the loan's.
    if (q.device().kind != sw::backend::cpu)
      check_error(sw::errc::overlap, "end that loan first",
                  [&] { (void)sw::borrow(q, sw::args(sw::update(sw::elements(v)))); });
  }
  CHECK(v[0] == 1112);
  CHECK(v[1] == -1);
  CHECK(v[3] == 101);
}
