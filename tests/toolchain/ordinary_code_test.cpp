// Code for which Clang's offload, left to itself, gives a wrong result with no message.
#include <algorithm>

#include "tests/support/testing.hpp"
#include "tests/toolchain/elsewhere.hpp"
#include "tests/toolchain/stored_by.hpp"
#include "tests/toolchain/which_copy.hpp"

static int step(const sw::queue& q) {
  return stored_by(q, [](auto, int& out) { out = 10; });
}

template <class T>
static int size_of(const sw::queue& q) {
  return stored_by(q, [](auto, int& out) { out = sizeof(T); });
}

TEST_CASE("a local array can go to a function in another file") {
  std::vector<double> sums(1000, -1), expected;
  sw::launch(test_queue(), sw::args(sw::update(sw::elements(sums))),
             [](sw::index_t i, double& out) {
               double squares[3];
               fill_with_squares(squares, 3, double(i));
               out = squares[i % 3];
             });
  expected.reserve(sums.size());
  for (int i = 0; i < 1000; ++i) expected.push_back((i + i % 3) * (i + i % 3));
  CHECK(sums == expected);
}

TEST_CASE("static functions of one name run their own kernels") {
  CHECK(step(test_queue()) == 10);
  CHECK(other_files_step(test_queue()) == 20);
}

TEST_CASE("helper lambdas do not shift the kernels after them") {
  const sw::queue& q = test_queue();
  const auto twice = [](int x) { return 2 * x; };
  CHECK(stored_by(q, [twice](auto, int& out) { out = twice(1); }) == 2);
  std::vector order{1, 3, 2};
  std::sort(order.begin(), order.end(), [](int left, int right) { return left > right; });
  CHECK(stored_by(q, [](auto, int& out) { out = 3; }) == order.front());
  CHECK(stored_by(q, [](auto, int& out) { out = 4; }) == 4);
  CHECK(stored_by(q, [](auto, int& out) { out = 5; }) == 5);
}

TEST_CASE("one lambda in a template is a kernel for each type") {
  CHECK(size_of<short>(test_queue()) == 2);
  CHECK(size_of<double>(test_queue()) == 8);
}

TEST_CASE("a body keeps its own copy of an inline function, and so does another source") {
  CHECK(stored_by(test_queue(), [](auto, int& out) { out = which_copy(); }) == 1);
  CHECK(copy_with_other_flags() == -1);
}

TEST_CASE("shared libraries made from one source run their own kernels and inline functions") {
  CHECK(library_stores_1(test_queue()) == 1);
  CHECK(library_stores_2(test_queue()) == 2);
}
