// Runs the benchmark inside a test, and reads its files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/driver/machine.hpp"
#include "bench/driver/program.hpp"
#include "bench/report/table.hpp"
#include "tests/support/testing.hpp"

namespace bench {

/// One run of the program, on `test_machine()`, with a directory of its own for RAJAPerf's files.
/// In `words`, a leading "DIR" stands for that directory.
class program_run {
 public:
  explicit program_run(std::vector<std::string> words);
  ~program_run();
  program_run(const program_run&) = delete;
  program_run& operator=(const program_run&) = delete;

  bool wrote_nothing() const { return std::filesystem::is_empty(directory_); }
  std::string file(const std::string& name) const;

  /// A file's lines, cut at `separator` and trimmed, without the empty cells.
  table cells(const std::string& name, char separator = ',') const;

  exit_status status;
  std::string out, log;

 private:
  std::filesystem::path directory_;
};

/// The machine of `test_queue()`.
const machine& test_machine();

inline bool has(const std::string& text, const std::string& piece) {
  return text.find(piece) != std::string::npos;
}

}  // namespace bench
