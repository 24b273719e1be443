# Most keys of format version 1, as its first release read them.
version: 1
name: stored
platform: {ports: multi, execution: overlap, speed: 2, bandwidth: 1 Gbit/s}
input: {size: 100kB, rate: 10/s, arrivals: regular}
services:
  - {name: parse, work: 40ms, input_size: 1MiB, output_size: 50kB, label: "Source: parse"}
  - {name: score, work: 0.12, parallelism: 2, recovery_cost: 40%}
  - {name: store, cost: 0.0000002, selectivity: 1/2, recovery_cost: 0.1}
edges:
  - {from: parse, to: score, size: 60kB, grouping: broadcast}
  - score -> store
simulation: {duration: 1min, warmup: 10%, policy: greedy, seed: 3, buffer: 8, reserve: 1, engine: events,
  noise: {distribution: uniform, spread: 0.1}}
recovery: {scheme: isolated, backups: [parse], checkpoint_interval: 5s, checkpoint_cost: 2ms, restart_delay: 100ms,
  deadline: 4s, max_slowdown: 30%}
allocation: {algorithm: best, max_load: 0.9, max_servers: 4}
failures:
  - {service: "score#1", at: 9.95s}
  - {server_of: store, at: 33s}
  - {service: any, mtbf: 45s}
sweep:
  vary: {recovery.checkpoint_interval: {from: 1s, to: 4s, points: 3, scale: log}}
  cases: {integrated: {recovery.scheme: integrated}}
  repeats: 2
