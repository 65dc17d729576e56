format: 1
name: ring-jl
version: 1.0.0

packages:
  - name: Ring
    builder: julia
    path: .
    julia:
      commands: {ring-jl: scripts/ring.jl}

checks:
  - name: it uses the site's MPI
    command: [ring-jl, --about]
    prints: 'binary system'

smoke:
  - name: diffusion
    command: [ring-jl, "50"]
    ranks: [1, 2]
    values:
      peak: {pattern: 'peak=(\S+)', agree: exact}
