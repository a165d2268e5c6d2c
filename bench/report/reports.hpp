// Every report is text made from a plan.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/driver/plan.hpp"
#include "bench/report/figures.hpp"

namespace bench {

// For the terminal.
std::string listed(listing what);
std::string settings_text(const plan& run);
std::string kernel_table(const plan& run);
std::string progress_lines(const job& work);
std::string results_text(const plan& run);

/// Fits a terminal of 24 lines and 100 columns, however many kernels ran. Only a path can be
/// longer.
std::string summary_text(const plan& run, bool files_written);

std::string json_report(const plan& run);
std::string html_report(const plan& run);

struct report_file {
  std::string path;
  std::function<std::string(const plan&)> contents;
};

/// The files that RAJAPerf writes, in its layouts.
std::vector<report_file> rajaperf_files(const options& settings);

}  // namespace bench
