// Code that the toolchain tests need to be in another file, library or target.
#pragma once

#include <spanwise/queue.hpp>

#pragma omp declare target
/// Takes a local array's address, which is what makes Clang delete a kernel built wrongly.
void fill_with_squares(double* values, int count, double first);
#pragma omp end declare target

/// Runs that file's `static step()`, which stores 20.
int other_files_step(const spanwise::queue& q);

// One source, built into two shared libraries with different macros.
int library_stores_1(const spanwise::queue& q);
int library_stores_2(const spanwise::queue& q);
