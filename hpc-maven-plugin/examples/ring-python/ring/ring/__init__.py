"""Diffusion around a ring of cells, shared out among MPI ranks."""

import argparse

import ring_core

CELLS = 64


def peak_after(steps, rank, size):
    cells = [float(i * i % 17) for i in range(rank * CELLS // size, (rank + 1) * CELLS // size)]
    for _ in range(steps):
        row = [ring_core.shift(cells[-1], 1), *cells, ring_core.shift(cells[0], -1)]
        cells = [(left + 2 * middle + right) / 4 for left, middle, right in zip(row, row[1:], row[2:])]
    return ring_core.greatest(max(cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--about", action="store_true", help="say how this was built")
    arguments = parser.parse_args()
    if arguments.about:
        print("has_mpi", "MPI" in ring_core.library())
        print("built for", ring_core.backend)
        return
    rank, size = ring_core.start()
    peak = peak_after(arguments.steps, rank, size)
    if rank == 0:
        print("peak=%r" % peak)
    ring_core.stop()
