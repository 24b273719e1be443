# Sweep: servers against max_slowdown, for the four allocation algorithms.
#
#   streamsim sweep example:allocators --out out
#
# Each point is the mean of eight generated workflows. failure-free ignores the
# limit, so it shows what the room for recovery costs. Its analytic slowdown passes
# 100% where replays are promised more than a whole server.
version: 1
name: allocators
generate: {shape: sequential, backups: C, recovery_cost: 0.2}
allocation:
  max_load: 90%
simulation:
  datasets: 400
  buffer: 50
sweep:
  vary:
    recovery.max_slowdown: [0%, 20%, 40%, 60%, 80%, 100%]
    allocation.algorithm: [failure-free, greedy, heuristic, best]
    generate.seed: {from: 1, to: 8, points: 8}
