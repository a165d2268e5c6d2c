#include "bench/driver/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "bench/driver/names.hpp"
#include "bench/suite/ranks.hpp"

namespace bench {
namespace {

using names = std::vector<std::string>;

names look_up_all(std::string_view what, const names& words, const names& known) {
  names found;
  for (const std::string& word : words) {
    for (const std::string& name : look_up(what, word, known)) add_once(found, name);
  }
  return found;
}

// A kernel answers to its full name, its group and its bare name. One that runs only if named
// leaves the bare name to a kernel that runs by default, as Ternary_GEMM does to Polybench_GEMM.
names names_of(const kernel& candidate) {
  const std::size_t underscore = candidate.name.find('_');
  names own{candidate.name, candidate.name.substr(0, underscore)};
  const auto has_claim = [&](const kernel& other) {
    return !other.runs_only_if_named() && other.name.ends_with(candidate.name.substr(underscore));
  };
  if (!candidate.runs_only_if_named() || std::ranges::none_of(all_kernels(), has_claim))
    own.push_back(candidate.name.substr(underscore + 1));
  if (candidate.traits.is_everyday) own.emplace_back("Everyday");
  return own;
}

std::vector<const kernel*> select_kernels(const options& settings) {
  static const auto [known, by_kernel] = [] {
    std::pair<names, std::vector<names>> all;
    for (const kernel& candidate : all_kernels()) {
      for (const std::string& name : all.second.emplace_back(names_of(candidate)))
        add_once(all.first, name);
    }
    return all;
  }();
  const names wanted = look_up_all("kernel", settings.kernels, known);
  const names unwanted = look_up_all("kernel", settings.excluded_kernels, known);

  std::vector<const kernel*> selected;
  for (const kernel& candidate : all_kernels()) {
    const names& own = by_kernel.at(&candidate - all_kernels().data());
    const auto named_in = [&](const names& list) {
      return std::find_first_of(own.begin(), own.end(), list.begin(), list.end()) != own.end();
    };
    const bool is_wanted = wanted.empty() ? !candidate.runs_only_if_named() : named_in(wanted);
    if (is_wanted && !named_in(unwanted)) selected.push_back(&candidate);
  }
  return selected;
}

// Returns why, if it had to.
std::string drop_kernels_with_messages(std::vector<const kernel*>& selected,
                                       const options& settings) {
  const auto sends = [](const kernel* one) { return one->traits.sends_messages; };
  if (std::ranges::none_of(selected, sends)) return {};
  std::string why = ranks::why_no_messages();
  if (why.empty()) return why;
  if (!settings.kernels.empty() && std::ranges::all_of(selected, sends))
    throw std::invalid_argument(fmt::format("{} sends messages, but {}", selected[0]->name, why));
  std::erase_if(selected, sends);
  return why;
}

// Each prime factor, from the smallest, multiplies the shortest axis.
std::array<index, 3> grid_of(index rank_count) {
  std::array<index, 3> grid{1, 1, 1};
  for (index factor = 2; rank_count > 1; ++factor) {
    for (; rank_count % factor == 0; rank_count /= factor)
      *std::ranges::min_element(grid) *= factor;
  }
  return grid;
}

void fill_in(kernel_flags& flags, const machine& where) {
  if (flags.replication == 0) flags.replication = where.has_gpu() ? 4096 : 64;
  const index rank_count = std::max(where.ranks, 1);
  if (flags.rank_grid[0] == 0) flags.rank_grid = grid_of(rank_count);
  if (const auto [x, y, z] = flags.rank_grid; x * y * z != rank_count) {
    throw std::invalid_argument(fmt::format(
        "--mpi_3d_division: {} x {} x {} is not the number of ranks, {}", x, y, z, rank_count));
  }
}

// Only for the kernels that Spanwise replays can a baseline's reps be recorded.
bool is_needless_graph(const implementation& method) {
  return method.tuning == "graph" &&
         std::ranges::none_of(implementations(), [&](const implementation& other) {
           return other.is_spanwise() && other.tuning == "graph" && other.kernel == method.kernel;
         });
}

bool can_run(const implementation& method, const machine& where) {
  return method.runs_on != site::device || where.has_device();
}

void require_usable(const std::string& variant, const machine& where) {
  const names built = built_variants();
  if (!contains(built, variant)) {
    throw std::invalid_argument(
        fmt::format("variant {} is not in this build, which has {}", variant, join(built)));
  }
  for (const implementation& method : implementations()) {
    if (method.variant == variant && can_run(method, where)) return;
  }
  throw std::invalid_argument(fmt::format(
      "variant {} needs a device, but this run is on the CPU: {}", variant, where.why_cpu));
}

names select_variants(const options& settings, const machine& where) {
  const names known(variant_order.begin(), variant_order.end());
  const names wanted = look_up_all("variant", settings.variants, known);
  const names unwanted = look_up_all("variant", settings.excluded_variants, known);
  names selected;
  for (const std::string& variant : known) {
    if (contains(unwanted, variant)) continue;
    if (contains(wanted, variant)) require_usable(variant, where);
    if (wanted.empty() || contains(wanted, variant)) selected.push_back(variant);
  }
  return selected;
}

std::vector<contender> contenders_for(const job& work, const names& variants,
                                      const machine& where) {
  std::vector<contender> chosen;
  for (const std::string& variant : variants) {
    std::vector<contender> of_variant;
    for (const implementation& method : implementations()) {
      if (method.kernel != work.kernel || method.variant != variant || !can_run(method, where) ||
          is_needless_graph(method))
        continue;
      const std::string& label = work.definition.label;
      of_variant.insert(method.tuning == "default" ? of_variant.begin() : of_variant.end(),
                        {&method, method.runs_on != site::host && where.has_device(),
                         label.empty()                ? method.tuning
                         : method.tuning == "default" ? label
                                                      : label + "_" + method.tuning});
    }
    // Vendor stands for a device's library where there is one, and otherwise for the host's.
    const bool any_on_device = std::any_of(of_variant.begin(), of_variant.end(),
                                           [](const contender& one) { return one.on_device; });
    for (const contender& one : of_variant) {
      if (one.on_device == any_on_device) chosen.push_back(one);
    }
  }
  return chosen;
}

void keep_tunings(std::vector<job>& jobs, const names& words) {
  if (words.empty()) return;
  names known;
  for (const implementation& method : implementations()) add_once(known, method.tuning);
  for (const job& work : jobs) {
    if (!work.definition.label.empty()) add_once(known, work.definition.label);
  }
  const names wanted = look_up_all("tuning", words, known);
  for (job& work : jobs) {
    std::erase_if(work.contenders, [&](const contender& one) {
      return !contains(wanted, one.tuning) && !contains(wanted, one.method->tuning);
    });
  }
}

// The contenders take turns, so all their copies exist at once, beside the initial values and the
// reference's outputs. One on a device may keep a copy on the host too.
void require_memory(const job& work, const machine& where) {
  double one_copy = 0, outputs = 0;
  for (const buffer& array : work.definition.buffers) {
    one_copy += static_cast<double>(array.bytes);
    if (array.is_verified()) outputs += static_cast<double>(array.bytes);
  }
  double on_host = one_copy + outputs, on_gpu = 0;
  for (const contender& one : work.contenders) {
    on_host += one_copy;
    if (one.on_device) (where.has_gpu() ? on_gpu : on_host) += one_copy;
  }
  const auto require = [&](const char* kind, double needed, double available) {
    if (needed <= available) return;
    throw std::invalid_argument(
        fmt::format("{} at size {} needs {:.1f} GiB of {} memory, but there are {:.1f} GiB; choose "
                    "a smaller size or fewer variants",
                    work.kernel,
                    work.definition.label.empty() ? std::to_string(work.definition.size)
                                                  : work.definition.label,
                    needed / 0x1p30, kind, available / 0x1p30));
  };
  require("GPU", on_gpu, static_cast<double>(where.device.memory_bytes));
  require("host", on_host, where.free_host_bytes);
}

std::string reference_among(const names& running, const std::string& word) {
  if (word.empty()) return word;
  std::string variant =
      look_up("variant", word, {variant_order.begin(), variant_order.end()}).front();
  if (contains(running, variant)) return variant;
  throw std::invalid_argument(
      fmt::format("--refvar: '{}' is not among the variants that run: {}", word, join(running)));
}

// The whole suite at its default sizes and reps takes many minutes on a small machine.
bool fill_in_quick_look(options& settings, const machine& where) {
  if (!settings.kernels.empty() || settings.size || settings.size_factor || settings.rep_factor ||
      settings.check_reps || settings.dry_run) {
    return false;
  }
  settings.rep_factor = where.has_gpu() ? 0.1 : 0.05;
  if (!where.has_gpu()) settings.size_factor = 0.125, settings.most_batches = 3;
  if (where.has_gpu() && settings.variants.empty() && settings.reference_variant.empty())
    settings.excluded_variants.emplace_back("Base_Seq");
  if (where.has_gpu() && settings.shapes.empty()) settings.shapes = {"4096x4096x4096"};
  return true;
}

index size_for(const kernel& selected, const options& settings) {
  const double size =
      settings.size.value_or(settings.size_factor.value_or(1) * real(selected.traits.size));
  if (size >= 1) return static_cast<index>(size);
  throw std::invalid_argument(fmt::format("--sizefact: {} leaves {} a size of 0",
                                          settings.size_factor.value_or(1), selected.name));
}

index reps_for(const kernel& selected, const plan& run) {
  const auto scaled =
      static_cast<index>(run.settings.rep_factor.value_or(1) * real(selected.traits.reps));
  return run.settings.check_reps.value_or(run.quick_look ? std::max<index>(scaled, 1) : scaled);
}

}  // namespace

names built_variants() {
  names built;
  for (const std::string_view variant : variant_order) {
    for (const implementation& method : implementations()) {
      if (method.variant == variant) add_once(built, variant);
    }
  }
  return built;
}

plan make_plan(const options& settings, const machine& where) {
  plan run{settings, where, false, {}, {}};
  run.quick_look = fill_in_quick_look(run.settings, where);
  run.settings.combiners =
      look_up_all("combiner", settings.combiners, {"Average", "Minimum", "Maximum"});
  const names variants = select_variants(run.settings, where);
  const std::vector<gemm_shape> shapes = parse_shapes(run.settings.shapes, settings.seed);
  fill_in(run.settings.of_kernels, where);

  std::vector<const kernel*> kernels = select_kernels(settings);
  run.why_no_messages = drop_kernels_with_messages(kernels, settings);
  for (const kernel* selected : kernels) {
    const sizing asked{size_for(*selected, run.settings), shapes, reps_for(*selected, run),
                       run.settings.size ? 0 : run.settings.size_factor.value_or(1),
                       run.settings.of_kernels};
    for (problem& definition : selected->problems(asked)) {
      definition.flags = asked.flags;
      job work{selected->name, std::move(definition), asked.reps, {}};
      work.contenders = contenders_for(work, variants, where);
      run.jobs.push_back(std::move(work));
    }
  }
  keep_tunings(run.jobs, settings.tunings);
  std::erase_if(run.jobs, [](const job& work) { return work.contenders.empty(); });
  if (run.jobs.empty()) {
    throw std::invalid_argument(
        "nothing to run: no selected kernel has a selected variant and tuning");
  }

  names running;
  for (const job& work : run.jobs) {
    require_memory(work, where);
    for (const contender& one : work.contenders) add_once(running, one.method->variant);
  }
  run.variants = variants;
  std::erase_if(run.variants,
                [&](const std::string& variant) { return !contains(running, variant); });
  run.settings.reference_variant = reference_among(run.variants, settings.reference_variant);
  return run;
}

}  // namespace bench
