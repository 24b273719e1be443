# Eight services packed onto shared servers, with room to recover from a failure.
#
# Each service's replay is promised the share of a server that redoes one checkpoint
# interval within the deadline. Try allocate --compare, resilience, or
# run --set recovery.scheme=isolated. The numbers are made up.
version: 1
name: shared-servers
platform:
  bandwidth: 1 Gbit/s
input:
  size: 200kB
  rate: 20/s
services:
  - {name: ingest, work: 8ms}
  - {name: decode, work: 14ms}
  - {name: validate, work: 6ms, output_size: 150kB}
  - {name: locate, work: 12ms, output_size: 160kB}
  - {name: score, work: 16ms, output_size: 20kB}
  - {name: aggregate, work: 10ms, output_size: 10kB}
  - {name: alert, work: 4ms, output_size: 1kB}
  - {name: archive, work: 9ms, output_size: 60kB}
edges:
  - ingest -> decode -> validate -> locate -> score -> alert
  - locate -> aggregate -> alert
  - validate -> archive
simulation:
  duration: 5min
recovery:
  backups: [validate]
  checkpoint_interval: 30s
  checkpoint_cost: 20ms
  deadline: 20s
  max_slowdown: 30%
allocation:
  max_load: 90%            # the rest lets a server catch up
failures:
  - {service: score, at: 89s}
