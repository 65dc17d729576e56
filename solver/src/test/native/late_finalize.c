/* Preloaded into a rank, keeps it in MPI_Finalize until the launcher ends it, as a busy node can.
 */
#include <mpi.h>
#include <unistd.h>

int MPI_Finalize(void) {
  int status = PMPI_Finalize();
  sleep(60);
  return status;
}
