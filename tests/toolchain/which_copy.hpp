// An inline function that tells which source's copy of it the link has kept.
#pragma once

[[gnu::noinline]] inline int which_copy() {
#ifdef HAS_OTHER_FLAGS
  const volatile int copy = -1;
#else
  const volatile int copy = 1;
#endif
  return copy;
}

#pragma omp declare target
/// Calls it in a source that is not built with spanwise::spanwise, and is linked first.
int copy_with_other_flags();
#pragma omp end declare target
