#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/suite/kernel_flags.hpp"

namespace bench {

enum class listing { none, kernels, variants, features, feature_kernels, kernel_features };

/// The command line. Names in it have not been looked up yet.
struct options {
  std::string command;  ///< As typed.
  std::vector<std::string> kernels, excluded_kernels, variants, excluded_variants, tunings;
  std::string device = "automatic";

  std::optional<double> size, size_factor, rep_factor;
  std::optional<index> check_reps;
  std::vector<std::string> shapes;
  std::uint64_t seed = 1;
  kernel_flags of_kernels;

  int passes = 1;
  std::vector<std::string> combiners{"Average"};
  std::string reference_variant;
  double pass_fail_tolerance = 0.1;

  std::string directory = ".", file_prefix = "RAJAPerf", json_file, html_file;

  bool self_test = false, dry_run = false, skip_warmup = false, show_progress = false;
  int most_batches = 11;  ///< Of reps, for each median.
  listing list = listing::none;
  std::string help;  ///< The usage, if it was asked for.
};

/// `words` leaves out the program's name. Throws `std::invalid_argument` for a bad flag or value.
options parse_options(const std::vector<std::string>& words);

}  // namespace bench
