// Cools a rod whose cells are dealt out to the ranks. The sum is in integers, so it is exact.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void about(void);

int main(int argc, char** argv) {
  if (argc == 2 && strcmp(argv[1], "--about") == 0) {
    about();
    return 0;
  }
  int steps = argc == 3 ? atoi(argv[2]) : 1;
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  long long mine = 0, total = 0;
  for (int cell = rank; cell < 1000; cell += size) {
    long long heat = 1000000LL * cell;
    for (int step = 0; step < steps; step++) {
      heat -= heat / 64;
    }
    mine += heat;
  }
  MPI_Reduce(&mine, &total, 1, MPI_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("energy=%lld\n", total);
  }
  MPI_Finalize();
  return 0;
}
