# Sweep: the best period and its latency on each of the six platforms.
#
#   streamsim sweep example:platforms --out out
#
# The graph is that of example:ports-and-period, where links are the limit. Each
# point is planned for its own platform and then simulated.
version: 1
name: platforms
services:
  - {name: C1, cost: 0.01, selectivity: 3}
  - {name: C2, cost: 0.01, selectivity: 3}
  - {name: C3, cost: 0.01, selectivity: 4}
  - {name: C4, cost: 0.01, selectivity: 2}
  - {name: C5, cost: 0.01, selectivity: 0.01}
  - {name: C6, cost: 0.01, selectivity: 0.01}
  - {name: C7, cost: 0.01, selectivity: 0.01}
  - {name: C8, cost: 0.01, selectivity: 0.01}
edges: [
  C1 -> C5, C1 -> C6, C1 -> C7, C1 -> C8,
  C2 -> C5, C2 -> C6, C2 -> C7, C2 -> C8,
  C3 -> C5, C3 -> C6, C3 -> C7,
  C4 -> C5, C4 -> C6, C4 -> C7]
sweep:
  cases:
    multi-port: {platform.ports: multi}
    one-port: {platform.ports: one}
  vary:
    platform.execution: [overlap, outorder, inorder]
