# Sweep: how noise in computation times erodes a planned period.
#
#   streamsim sweep example:noise --out out
#
# The plan has a period of 4 whatever the noise, whose mean is 1. Buffers let a
# service run ahead while its neighbour is slow, and so win some of it back.
version: 1
name: noise
services:
  - {name: C1, cost: 4}
  - {name: C2, cost: 4}
  - {name: C3, cost: 4}
  - {name: C4, cost: 4}
  - {name: C5, cost: 4}
edges:
  - C1 -> C2 -> C3 -> C5
  - C1 -> C4 -> C5
simulation:
  datasets: 4000
  policy: self-timed
  noise: {distribution: lognormal, spread: 20%}
sweep:
  vary:
    simulation.noise.spread: [0%, 20%, 40%, 60%, 80%, 100%]
    simulation.buffer: [2, 4, 16]
  repeats: 10
