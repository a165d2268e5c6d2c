#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace bench {

enum exit_status { success = 0, wrong_result = 1, refused = 2 };

/// All of spanwise-bench. Tables go to `out`, progress and errors to `log`.
exit_status run_program(const std::vector<std::string>& words, std::ostream& out,
                        std::ostream& log);

}  // namespace bench
