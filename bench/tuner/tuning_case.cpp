#include "bench/tuner/tuning_case.hpp"

#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

namespace spanwise::tuner {

bool read_case(std::istream& in, tuning_case& result) {
  static const std::map<std::string, element_type> types{
      {"f64", element_type::f64},          {"f32", element_type::f32},
      {"bf16", element_type::bf16},        {"f16", element_type::f16},
      {"bf16-tensor", element_type::bf16}, {"f16-tensor", element_type::f16}};
  static const std::set<std::string> forms{"nn", "nt", "tn", "tt", "dw"};
  std::string type, shape, form, batches;
  if (!(in >> type)) return false;
  in >> shape >> form >> batches;
  result.text = type + ' ' + shape + ' ' + form + ' ' + batches;

  gemm_problem& p = result.problem = {};
  char first = 0, second = 0;
  std::istringstream sizes(shape + ' ' + batches);
  sizes >> p.m >> first >> p.k >> second >> p.n >> p.batches;
  if (!sizes || first != 'x' || second != 'x' || p.m < 1 || p.k < 1 || p.n < 1 || p.batches < 1 ||
      !types.contains(type) || !forms.contains(form))
    throw std::runtime_error("'" + result.text + "' is not a case like 'f32 64x128x32 nt 1'");

  const auto dense = [](std::int64_t rows, std::int64_t columns, bool transposed) {
    return strided_matrix<const void>{nullptr, transposed ? 1 : columns, transposed ? rows : 1,
                                      rows * columns};
  };
  p.input = types.at(type);
  p.output = form == "dw" ? arithmetic_type_of(p.input) : p.input;
  p.tensor_tier = type.ends_with("tensor");
  p.alpha = 1;
  p.beta = form == "dw" ? 1 : 0;
  p.a = dense(p.m, p.k, form[0] != 'n');
  p.b = dense(p.k, p.n, form[1] == 't');
  p.c = {nullptr, p.n, 1, p.m * p.n};
  return true;
}

std::string route_name(gemm_route route) {
  return {route.transposes ? 't' : '-', route.packs ? 'p' : '-',
          route.splits   ? 's'
          : route.relays ? 'r'
                         : '-'};
}

std::vector<gemm_kernel> kernels_on_trial() {
  std::vector<gemm_kernel> candidates = candidate_kernels();
  for (std::size_t i = 0; i < candidates.size(); ++i)
    candidates[i].name += "#" + std::to_string(i + 1);
  return joined({{all_kernels().begin(), all_kernels().end()}, candidates});
}

}  // namespace spanwise::tuner
