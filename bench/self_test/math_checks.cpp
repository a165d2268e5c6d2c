// The contract for <cmath> and <complex>.
#include <limits>

#include <spanwise/launch.hpp>

#include "bench/self_test/check.hpp"
#include "bench/self_test/every_function.hpp"

namespace bench::self_test {
namespace {

enum class function_group { real, exact, special, complex };

/// Triples of special values, of ordinary ones, and of those from the whole range.
template <class T>
std::vector<double> math_arguments() {
  using limits = std::numeric_limits<T>;
  std::vector<double> special, all;
  for (const T size : {T{0}, limits::denorm_min(), limits::min(), T{0.5}, T{1}, T{2}, T{2.5}, T{90},
                       T{711}, limits::max(), limits::infinity(), limits::quiet_NaN()})
    special.insert(special.end(), {size, -size});
  for (const double x : special)
    for (const double y : special) all.insert(all.end(), {x, y, special[all.size() % 23]});
  for (const auto& some :
       {varied(6000, 9, -2, 2), varied(3000, 10, -20, 11),
        varied(3000, 11, limits::min_exponent - limits::digits, limits::max_exponent - 1)})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

/// Each triple has `most_results` places, in the order of the calls.
template <class T>
results math_results(const spanwise::queue& q, function_group group) {
  namespace sw = spanwise;
  const std::vector<double> arguments = math_arguments<T>();
  results out(arguments.size() / 3 * most_results);
  sw::launch(
      q, sw::args(sw::update(sw::chunks(out, most_results)), sw::read(sw::chunks(arguments, 3))),
      [group](sw::index_t, auto to, auto from) {
        const auto x = T(from(0)), y = T(from(1)), z = T(from(2));
        auto note = [to, count = 0](auto result) mutable {
          to(count++) = static_cast<double>(result);
        };
        if (group == function_group::real) call_real_functions(x, y, note);
        if (group == function_group::exact) call_exact_functions(x, y, z, note);
        if (group == function_group::special) call_special_functions(x, y, note);
        if (group == function_group::complex) call_complex_functions(x, y, z, note);
      });
  return out;
}

}  // namespace

std::vector<check> math_checks() {
  std::vector<check> checks;
  const auto add = [&](const std::string& name, function_group group) {
    checks.push_back({"f32 " + name, [=](const auto& q) { return math_results<float>(q, group); }});
    checks.push_back(
        {"f64 " + name, [=](const auto& q) { return math_results<double>(q, group); }});
  };
  add("<cmath>", function_group::real);
  add("<cmath>, exact functions", function_group::exact);
  add("<cmath>, special functions", function_group::special);
  add("<complex>", function_group::complex);
  return checks;
}

}  // namespace bench::self_test
