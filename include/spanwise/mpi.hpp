// spanwise with one queue for each MPI rank. A source that includes this links to spanwise::mpi.
#pragma once

#include <spanwise/mpi/exchange.hpp>
#include <spanwise/mpi/queue.hpp>
#include <spanwise/mpi/sum.hpp>
