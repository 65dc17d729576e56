format: 1
name: ring
version: 1.0.0

packages:
  - name: ring-core
    builder: python
    path: core
    python:
      environment: {RING_BACKEND: "{backend}"}
  - name: ring
    builder: python
    path: ring

checks:
  - name: it has MPI
    command: [ring, --about]
    prints: ['has_mpi True', 'built for {backend}']

smoke:
  - name: diffusion
    command: [ring, --steps, "50"]
    ranks: [1, 2]
    values:
      peak: {pattern: 'peak=(\S+)', agree: exact}
