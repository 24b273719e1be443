# Sweep: slowdown and recovery time against the checkpoint interval, under both schemes.
#
#   streamsim sweep example:checkpoints --out out
#
# score fails just before a checkpoint at every interval, so it has a whole
# interval to redo, and decode redoes it too, on a server that it shares.
# The numbers are made up.
version: 1
name: checkpoints
platform:
  bandwidth: 1 Gbit/s
input:
  size: 200kB
  rate: 10/s
services:
  - {name: ingest, work: 20ms, recovery_cost: 0.3}
  - {name: decode, work: 20ms, recovery_cost: 0.5}
  - {name: score, work: 20ms, output_size: 20kB, recovery_cost: 0.5}
  - {name: index, work: 45ms, output_size: 40kB, recovery_cost: 0.3}
  - {name: archive, work: 45ms, output_size: 60kB, recovery_cost: 0.3}
edges:
  - ingest -> decode -> score
  - ingest -> index -> archive
allocation:
  servers: [[ingest], [decode, index], [score, archive]]
simulation:
  duration: 10min
  buffer: 2000             # enough that the other branch never waits for the failed one
  noise: {distribution: lognormal, spread: 30%}
recovery:
  backups: [ingest]
  checkpoint_interval: 20s
  checkpoint_cost: 50ms
  restart_delay: 1s
failures:
  - {service: score, at: 159.9s}
sweep:
  vary:
    recovery.checkpoint_interval: [2.5s, 5s, 10s, 20s, 40s, 80s]
    recovery.scheme: [isolated, integrated]
  repeats: 10
