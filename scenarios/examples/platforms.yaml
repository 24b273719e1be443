# Sweep: the best period and its latency on each of the six platforms.
#
#   streamsim sweep example:platforms --out out
#
# The graph is that of example:five-services. Each point is planned for its own
# platform and then simulated, so the figures are measured, not only computed.
version: 1
name: platforms
services:
  - {name: C1, cost: 4}
  - {name: C2, cost: 4}
  - {name: C3, cost: 4}
  - {name: C4, cost: 4}
  - {name: C5, cost: 4}
edges:
  - C1 -> C2 -> C3 -> C5
  - C1 -> C4 -> C5
sweep:
  vary:
    platform.execution: [overlap, outorder, inorder]
  cases:
    multi-port: {platform.ports: multi}
    one-port: {platform.ports: one}
