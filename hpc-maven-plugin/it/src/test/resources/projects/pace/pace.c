// pace SAMPLE GATE [FAULT]: sums the numbers up to the one in SAMPLE, dealt out to the ranks.
// While the file GATE exists it only prints a heartbeat. Told to stop, it reports half a result and
// exits with 0, as a program that saves its state does.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t told;

static void note(int number) { told = number; }

int main(int argc, char** argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  setvbuf(stdout, NULL, _IOLBF, 0);
  signal(SIGUSR1, note);
  signal(SIGTERM, note);
  long last = 0, mine = 0, k = 0;
  FILE* sample = fopen(argv[1], "r");
  if (sample == NULL || fscanf(sample, "%ld", &last) != 1) {
    return 2;
  }
  MPI_Barrier(MPI_COMM_WORLD);
  while (!told && access(argv[2], F_OK) == 0) {
    printf("step of rank %d\n", rank);
    usleep(200000);
  }
  if (told) {
    printf("rank %d was told %s\nk=0 ranks=%d seconds=1e-9\n", rank,
           told == SIGUSR1 ? "USR1" : "TERM", size);
    return MPI_Finalize();
  }
  if (argc > 3 && strcmp(argv[3], "--lose-a-rank") == 0 && rank == 1) {
    raise(SIGKILL);
  }
  double start = MPI_Wtime();
  for (long i = rank; i <= last; i += size) {
    mine += i;
  }
  MPI_Allreduce(&mine, &k, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("k=%ld ranks=%d seconds=%g\n", k, size, MPI_Wtime() - start + MPI_Wtick());
  }
  return MPI_Finalize();
}
