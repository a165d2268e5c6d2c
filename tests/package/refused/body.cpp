// A body that reaches middle.cpp through an inline function.
#include <spanwise/launch.hpp>

#pragma omp begin declare target
long middle(long i);
#pragma omp end declare target

[[gnu::noinline]] inline long twice_middle(long i) { return 2 * middle(i); }

void run(const spanwise::queue& q, spanwise::array<long>& values) {
  spanwise::launch(q, spanwise::args(spanwise::overwrite(spanwise::elements(values))),
                   [](long i, long& out) { out = twice_middle(i); });
}
