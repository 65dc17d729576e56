format: 1
name: marcc
description: Bluecrab, MARCC, Johns Hopkins
notes:
  - Not checked on the live cluster; tried on a replica only.
  - The cluster has probably been retired.
  - The sources name no modules. The site's default gcc and openmpi are locked.
  - Jobs in scavenger can be pre-empted.
sources:
  - MARCC, a page of the jhu-compute wiki, which this recipe follows
  - Stored copies of the site's documentation and of users' notes, for the nodes and limits

scheduler: slurm
architecture: x86_64
moduleSystem: lmod

modules: [gcc, openmpi]

partitions:
  shared: {cores: 24, memory: 117G, maxNodes: 1, maxTime: 72h}
  parallel: {cores: 24, memory: 117G, exclusive: true, maxTime: 72h}
  lrgmem: {cores: 48, memory: 1T, maxTime: 72h}
  express: {maxCores: 4, memory: 14G, maxNodes: 1, maxTime: 12h}
  skylake:
    memory: 88G
    # 0702 is short of memory, and the others have no network.
    exclude: [compute0685, compute0686, compute0688, compute0689, compute0694, compute0702, compute0704]
  scavenger: {maxTime: 12h, qos: scavenger}
  gpup100: {gpus: 2, maxTime: 12h}

backends:
  cpu:
    partition: shared
    # The oldest nodes: code tuned for skylake dies on them.
    cpuTarget: haswell
