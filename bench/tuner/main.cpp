// Times every way to compute some GEMMs against cuBLAS, and fits the planner's costs to the times.
#include <cstdlib>
#include <iostream>

#include "bench/tuner/tuning_case.hpp"

int main(int count, char** arguments) try {
  const std::string command = count > 1 ? arguments[1] : "";
  const double slack = count > 2 ? std::strtod(arguments[2], nullptr) : 0;
  if (command == "measure" && count == 3 && slack >= 1) {
    spanwise::tuner::measure(std::cin, slack);
  } else if (command == "fit" && count == 2) {
    spanwise::tuner::fit(std::cin);
  } else {
    std::cerr << "usage: spanwise-tuner measure SLACK <cases >times\n"
                 "         tries the plans estimated within SLACK (1 or more) times the best\n"
                 "       spanwise-tuner fit <times\n"
                 "         prints each kernel's costs, and needs no GPU\n";
    return 2;
  }
} catch (const std::exception& error) {
  std::cerr << "spanwise-tuner: " << error.what() << '\n';
  return 1;
}
