#include "tests/bench/harness.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "bench/driver/names.hpp"

namespace bench {
namespace {

const char* test_device() { return test_queue().device().kind == sw::backend::cpu ? "cpu" : "gpu"; }

}  // namespace

program_run::program_run(std::vector<std::string> words) {
  std::string path = std::filesystem::temp_directory_path() / "spanwise-bench-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw std::runtime_error("cannot create " + path);
  directory_ = path;

  for (std::string& word : words) {
    if (word.starts_with("DIR")) word.replace(0, 3, path);
  }
  if (!contains(words, "-od")) words.insert(words.begin(), {"-od", path});
  if (!contains(words, "--device")) words.insert(words.begin(), {"--device", test_device()});
  std::ostringstream tables, messages;
  status = run_program(words, tables, messages);
  out = tables.str();
  log = messages.str();
}

program_run::~program_run() {
  std::error_code ignored;
  std::filesystem::remove_all(directory_, ignored);
}

std::string program_run::file(const std::string& name) const {
  const std::ifstream stream(directory_ / name);
  if (!stream) throw std::runtime_error("the run wrote no file " + name);
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

table program_run::cells(const std::string& name, char separator) const {
  table rows;
  std::istringstream lines(file(name));
  for (std::string line; std::getline(lines, line);) {
    row& found = rows.emplace_back();
    std::istringstream pieces(line);
    for (std::string cell; std::getline(pieces >> std::ws, cell, separator);) {
      found.push_back(cell.erase(cell.find_last_not_of(' ') + 1));
    }
  }
  return rows;
}

const machine& test_machine() {
  static const machine found = find_machine(test_device());
  return found;
}

}  // namespace bench
