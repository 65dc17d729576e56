format: 1
name: gauge
packages:
  - {name: gauge, builder: maven, path: .}
memberProject: member
