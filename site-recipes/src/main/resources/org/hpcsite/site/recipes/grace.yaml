format: 1
name: grace
description: Grace, Texas A&M HPRC
notes:
  - Not checked on the live cluster; tried on a replica only.
  - The sources name no launcher, no CUDA version and no CMake module. This recipe uses the MPI's own
    mpirun and locks the site's default CUDA.
  - Modules are hierarchical, so a compiler comes before what was built with it.
  - Compute nodes have no internet.
sources:
  - Benchmarking cluster computing facilities, supplementary material of a PEARC-23 paper
  - HPRC's Grace user guide, from a stored copy

scheduler: slurm
architecture: x86_64

modules: [foss/2022b]

slurm:
  export: NONE
  gpuType: a100
  directives: {get-user-env: L}

launcher:
  command: [mpirun, -n, "{ranks}", -N, "{ranksPerNode}"]

partitions:
  short: {cores: 48, memory: 360G, maxTime: 2h}
  medium: {cores: 48, memory: 360G, maxTime: 1d}
  long: {cores: 48, memory: 360G, maxTime: 7d}
  xlong: {cores: 48, memory: 360G, maxTime: 21d}
  gpu: {cores: 48, memory: 360G, gpus: 2, maxTime: 4d}

backends:
  cpu:
    partition: short
    cpuTarget: x86-64-v3
  a100:
    device: cuda
    cudaArchitecture: 80
    partition: gpu
    cpuTarget: x86-64-v3
    modules: [CUDA]
