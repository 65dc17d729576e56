format: 1
name: percola

packages:
  - {name: jars, builder: maven, path: solver, options: {maven.test.skip: true}}
  - {name: native, builder: cmake, path: solver/src/main/native}

checks:
  - name: the backend and MPI in a fresh JVM
    command: [percola, info]
    prints: ['\bbackend={backend}\s', '\bdevice={device}\b', '\bmpi=true\b']
  - name: a solve
    command: [percola, permeability, --case, smoke]
    needsDevice: true
