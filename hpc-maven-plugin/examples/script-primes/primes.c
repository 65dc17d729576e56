/* Counts the primes below a limit. The ranks take the candidates in turn. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int is_prime(long n) {
  for (long divisor = 2; divisor * divisor <= n; divisor++) {
    if (n % divisor == 0) return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  long limit = argc > 1 ? atol(argv[1]) : 1000;
  long own = 0, all = 0;
  for (long n = 2 + rank; n < limit; n += ranks) own += is_prime(n);
  MPI_Reduce(&own, &all, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("ranks=%d primes=%ld\n", ranks, all);
  return MPI_Finalize();
}
