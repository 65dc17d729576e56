format: 1
name: pace
version: 1.0.0
packages:
  - {name: pace, builder: cmake, path: .}
