format: 1
name: heat
version: 1.2.0
packages:
  - {name: heat, builder: cmake, path: .}
checks:
  - {name: the backend, command: [heat, --about], prints: 'built for {backend}'}
smoke:
  - name: energy
    command: [heat, --steps, "50"]
    ranks: [1, 4]
    values:
      energy: {pattern: 'energy=(\S+)', agree: exact}
