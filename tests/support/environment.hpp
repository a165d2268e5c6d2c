// Changes to the process that last as long as a test's scope.
#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include <spanwise/warnings.hpp>

/// The variable is unset afterwards.
class scoped_variable {
 public:
  scoped_variable(const char* name, const std::string& value) : name_(name) {
    setenv(name, value.c_str(), 1);
  }
  ~scoped_variable() { unsetenv(name_); }
  scoped_variable(const scoped_variable&) = delete;
  scoped_variable& operator=(const scoped_variable&) = delete;

 private:
  const char* name_;
};

/// Collects the library's warnings.
class heard_warnings {
 public:
  heard_warnings()
      : before_(spanwise::set_warning_handler(
            [this](const std::string& message) { messages.push_back(message); })) {}
  ~heard_warnings() { spanwise::set_warning_handler(std::move(before_)); }
  heard_warnings(const heard_warnings&) = delete;
  heard_warnings& operator=(const heard_warnings&) = delete;

  /// Whether there was exactly one, with `fragment` in it.
  bool are_only(const std::string& fragment) const {
    return messages.size() == 1 && messages[0].find(fragment) != std::string::npos;
  }

  std::vector<std::string> messages;

 private:
  spanwise::warning_handler before_;
};
