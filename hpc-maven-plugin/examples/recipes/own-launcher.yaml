# A site that refuses --gres, since a node's GPUs come with it, and starts ranks with its own launcher.
format: 1
name: own-launcher
scheduler: slurm
modules: [gcc, openmpi]
slurm: {gpuRequest: none}
launcher: {command: [ibrun, -n, "{ranks}"]}
partitions:
  normal: {cores: 56, exclusive: true}
  gpu-a100: {cores: 128, gpus: 3, exclusive: true}
backends:
  cpu: {partition: normal}
  a100: {device: cuda, cudaArchitecture: 80, partition: gpu-a100, modules: [cuda]}
