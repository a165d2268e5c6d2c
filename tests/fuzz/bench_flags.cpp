// Any command line gives the benchmark a plan or an `invalid_argument`. Nothing is run or written.
#include <regex>
#include <stdexcept>

#include "bench/driver/plan.hpp"
#include "bench/report/reports.hpp"
#include "tests/fuzz/choices.hpp"

namespace {

std::vector<std::string> flags_in_help() {
  const std::string help = bench::parse_options({"--help"}).help;
  const std::regex flag("--[-a-z]+");
  return {std::sregex_token_iterator(help.begin(), help.end(), flag), {}};
}

std::string any_flag(choices& choose) {
  static const std::vector<std::string> flags = flags_in_help();
  return flags[choose.below(static_cast<int>(flags.size()))];
}

std::string word(choices& choose) {
  const auto number = [&] { return std::to_string(choose.usually(choose.below(100))); };
  switch (choose.below(6)) {
    case 0:
      return number();
    case 1:
      return number() + "e" + std::to_string(choose.below(40) - 20);
    case 2:
      return number() + "x" + number() + "x" + number() +
             choose.PickValueInArray({"", ":nt", ":tt:7", ":9999999999"});
    case 3:
      return choose.PickValueInArray({"Apps", "Gemm", "Ternary", "Particles", "Math", "Runtime",
                                      "triad", "Spanwise", "Base_Seq", "fused", "random"});
    case 4:
      return choose.ConsumeRandomLengthString(24);
    default:
      return any_flag(choose);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const bench::machine cpu = bench::find_machine("cpu");
  choices choose(data, size);
  std::vector<std::string> words;
  for (int left = choose.below(4); left >= 0; --left) {
    words.push_back(any_flag(choose));
    if (choose.below(4) != 3) words.push_back(word(choose));
  }
  try {
    const bench::plan run = bench::make_plan(bench::parse_options(words), cpu);
    for (const bench::job& work : run.jobs) {
      require(work.reps >= 0 && work.definition.size >= 0, "no count has wrapped");
      for (const bench::buffer& array : work.definition.buffers)
        require(static_cast<double>(array.bytes) <= cpu.free_host_bytes, "a plan fits in memory");
    }
    require(!(bench::settings_text(run) + bench::kernel_table(run)).empty(), "a plan has a text");
  } catch (const std::invalid_argument& refusal) {
    require(*refusal.what() != '\0', "a refusal has a message");
  }
  return 0;
}
