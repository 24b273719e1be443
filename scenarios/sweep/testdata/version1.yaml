version: 1
platform: {bandwidth: unlimited}
input: {period: 5ms}
services:
  - {name: A, work: 2ms}
  - {name: B, work: 3ms}
edges: [A -> B]
simulation: {datasets: 200, noise: {distribution: uniform, spread: 20%}}
failures: [{service: B, at: 390ms}]
sweep:
  cases:
    =1+1: {}
    slow-restart: {recovery.restart_delay: 50ms}
  vary:
    recovery.checkpoint_interval: [100ms, 200ms]
  repeats: 2
