// Random sequences of launches, loans, mirrors, host views and recordings, against plain vectors.
#include <optional>

#include <spanwise/copy.hpp>
#include <spanwise/mirror.hpp>
#include <spanwise/recording.hpp>

#include "tests/runtime/borrowed_loop.hpp"

namespace {

/// One set of values: an array, or a vector that mirrors come and go on.
class modelled_values {
 public:
  modelled_values(const sw::queue& q, sw::index_t size, bool is_array)
      : q_(q),
        size_(size),
        expected_(size),
        vector_(is_array ? 0 : size),
        array_(q, is_array ? size : 0) {}

  /// Returns false if what it saw was wrong.
  bool take_a_step(const sw::queue& q) {
    const sw::index_t begin = arbitrary(0, size_ - 1), end = arbitrary(begin + 1, size_);
    const auto amount = static_cast<double>(arbitrary(1, 9));
    switch (arbitrary(0, 10)) {
      case 0:
        add(q, some_way().part({begin, end}), amount);
        expect_added(begin, end, amount);
        return true;
      case 1:
        sw::launch(q, sw::args(sw::overwrite(sw::elements(some_way()))),
                   [=](sw::index_t i, double& x) {
                     if (i >= begin && i < end) x = amount;
                   });
        std::fill(expected_.begin() + begin, expected_.begin() + end, amount);
        return true;
      case 2:
        sw::fill(q, some_way().part({begin, end}), amount);
        std::fill(expected_.begin() + begin, expected_.begin() + end, amount);
        return true;
      case 3:
        return is_right(q);
      case 4:
        take_view();
        return true;
      case 5:
        return !view_ || (*view_)(begin) == expected_[begin];
      case 6:
        if (view_) (*view_)(begin) = expected_[begin] = amount;
        return true;
      case 7:
        return use_pointer(begin, amount);
      case 8:
        if (!vector_.empty()) toggle(mirrors_[arbitrary(0, 1)]);
        return true;
      case 9:
        return record_or_replay(begin, end, amount);
      default:
        return lend(begin, end, amount);
    }
  }

  bool is_right(const sw::queue& q) {
    std::vector<double> seen(expected_.size());
    sw::copy(q, some_way(), seen);
    return seen == expected_;
  }

  bool ends_right() {
    for (auto& mirror : mirrors_) mirror.reset();
    return (vector_.empty() ? to_vector(array_) : vector_) == expected_;
  }

 private:
  struct recorded_addition {
    sw::recording work;
    sw::index_t begin, end;
    double amount;
  };

  static void add(const sw::queue& q, const sw::part_of<double>& part, double amount) {
    sw::launch(q, sw::args(sw::update(sw::elements(part))), [=](auto, double& x) { x += amount; });
  }

  void expect_added(sw::index_t begin, sw::index_t end, double amount) {
    for (sw::index_t i = begin; i < end; ++i) expected_[i] += amount;
  }

  sw::part_of<double> some_way() {
    const sw::index_t way = arbitrary(0, 3);
    if (way == 3 && view_) return sw::as_part(*view_);
    if (vector_.empty()) return array_.whole();
    return way < 2 && mirrors_[way] ? mirrors_[way]->whole() : sw::as_part(vector_);
  }

  void take_view() {
    if (vector_.empty()) {
      view_ = array_.update_on_host();
    } else if (mirrors_[0]) {
      view_ = mirrors_[0]->overwrite_on_host();
    }
  }

  bool use_pointer(sw::index_t at, double amount) {
    if (!vector_.empty()) return true;  // Indexing one's own container needs a call first.
    if (pointer_ == nullptr) pointer_ = array_.update_on_host().data();
    q_.wait();
    if (arbitrary(0, 1) == 0) pointer_[at] = expected_[at] = amount;
    return pointer_[at] == expected_[at];
  }

  void toggle(std::optional<sw::mirror<double>>& mirror) {
    if (loans_ != 0) return;  // A loan may be of its memory.
    view_.reset();
    recorded_.reset();
    if (mirror) return mirror.reset();
    mirror.emplace(q_, vector_);
  }

  bool record_or_replay(sw::index_t begin, sw::index_t end, double amount) {
    if (recorded_ && arbitrary(0, 3) != 0) {
      recorded_->work.replay();
      expect_added(recorded_->begin, recorded_->end, recorded_->amount);
    } else if (vector_.empty() || mirrors_[1]) {
      const auto part =
          (vector_.empty() ? array_.whole() : mirrors_[1]->whole()).part({begin, end});
      recorded_ = {sw::recording(q_, [&] { add(q_, part, amount); }), begin, end, amount};
    }
    return true;
  }

  bool lend(sw::index_t begin, sw::index_t end, double amount) {
    // Loans that are open at once must come by one way, and the later must lie within the earlier.
    if (loans_ == 0) lent_ = some_way();
    if (loans_ == 0) begin = 0, end = size_;
    const auto loan = sw::borrow(q_, sw::args(sw::update(sw::elements(lent_.part({begin, end})))));
    ++loans_;
    bool right = true;
    for (sw::index_t turns = arbitrary(0, 4 - loans_); turns > 0; --turns) {
      if (arbitrary(0, 1) == 0) {
        add_in_own_region(loan, amount);
        expect_added(begin, end, amount);
      } else {
        right = take_a_step(q_) && right;
      }
    }
    --loans_;
    return right;
  }

  const sw::queue& q_;
  sw::index_t size_;
  std::vector<double> expected_, vector_;
  sw::array<double> array_;
  std::optional<sw::mirror<double>> mirrors_[2];
  std::optional<sw::host_view<double>> view_;
  volatile double* pointer_ = nullptr;
  std::optional<recorded_addition> recorded_;
  sw::part_of<double> lent_;
  int loans_ = 0;
};

}  // namespace

TEST_CASE("any sequence of launches, loans, mirrors, host views and recordings matches a model") {
  const sw::queue queues[] = {test_queue(), sw::queue(test_queue().device().kind)};
  check_property(
      [&] {
        // Small mirrors are watched for writes, and large ones are not.
        modelled_values values(queues[0], arbitrary(0, 1) == 0 ? 7 : 700, arbitrary(0, 1) == 0);
        for (sw::index_t steps = arbitrary(1, 40); steps > 0; --steps)
          if (!values.take_a_step(queues[arbitrary(0, 1)])) return false;
        return values.ends_right();
      },
      full_tests() ? 5000 : 300);
}
