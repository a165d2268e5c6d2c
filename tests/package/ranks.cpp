// The package's MPI component, on two ranks.
#include <spanwise/mpi.hpp>

int main() {
  MPI_Init(nullptr, nullptr);
  const spanwise::queue q = spanwise::mpi::queue_for_rank(MPI_COMM_WORLD);
  const double sum = spanwise::mpi::sum(q, MPI_COMM_WORLD, std::vector{1.0, 2.5});
  MPI_Finalize();
  return sum == 7 ? 0 : 1;
}
