// What a finished run is checked against, and what it leaves behind.
#pragma once

#include <ostream>

#include "examples/apps/pic/plasma.hpp"

namespace pic {

// Each prints a line, and returns whether the run passed.
bool check_charge(const plasma& run);
bool check_energy(const plasma& run);
bool check_growth(const plasma& run);

/// Writes x against vx as a binary PGM image, darker where there are more particles.
void write_picture(const plasma& run, std::ostream& file);

/// Prints the line that sums up every bit of every particle.
void print_last_line(const plasma& run);

}  // namespace pic
