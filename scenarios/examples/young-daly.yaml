# Sweep: the checkpoint interval that loses the least time, against Young and Daly's formula.
#
#   streamsim sweep example:young-daly --out out
#
# Short intervals waste time on checkpoints and long ones on replay. For one service
# that always has data, the formula puts the best at √(2 × cost × mtbf) = 100.
version: 1
name: young-daly
platform:
  bandwidth: unlimited
services:
  - {name: job, work: 1}
simulation:
  datasets: 100000
  policy: greedy
recovery:
  checkpoint_interval: 100
  checkpoint_cost: 2
failures:
  - {service: job, mtbf: 2500}
sweep:
  vary:
    recovery.checkpoint_interval: {from: 12.5, to: 800, points: 7, scale: log}
  repeats: 10
