format: 1
name: faster
description: FASTER, Texas A&M HPRC
notes:
  - Not checked on the live cluster; tried on a replica only.
  - The sources name no launcher, no CUDA version and no CMake module. This recipe uses the MPI's own
    mpirun and locks the site's default CUDA.
  - They give limits of both 48 hours and 7 days. This recipe refuses only what exceeds the longer.
  - GPUs attach over a PCIe fabric. The site gives up to 10 a node; the runbook once had 16.
  - Compute nodes have no internet.
sources:
  - Benchmarking cluster computing facilities, supplementary material of a PEARC-23 paper
  - HPRC's FASTER user guide, from a stored copy

scheduler: slurm
architecture: x86_64

modules: [foss/2022b]

slurm:
  gpuType: a100

launcher:
  command: [mpirun, -n, "{ranks}", -N, "{ranksPerNode}"]

partitions:
  cpu: {cores: 64, memory: 240G, maxTime: 7d}
  gpu: {cores: 64, memory: 240G, gpus: 10, maxTime: 7d}

backends:
  cpu:
    partition: cpu
    cpuTarget: x86-64-v3
  a100:
    device: cuda
    cudaArchitecture: 80
    partition: gpu
    cpuTarget: x86-64-v3
    modules: [CUDA]
