# A site where a job names a QOS and a constraint, and never a partition.
format: 1
name: by-qos
scheduler: slurm
modules: [gcc, openmpi]
slurm: {qos: regular, gpuRequest: gpusPerNode}
backends:
  cpu:
    slurm: {constraint: cpu}
  a100:
    device: cuda
    cudaArchitecture: 80
    modules: [cuda]
    slurm: {constraint: gpu}
