# A web analytics pipeline in real units, with one failure and its recovery.
#
# A data set is a batch of about a thousand clicks. The numbers are made up, of a
# size usual for such a job. Try --set recovery.checkpoint_interval=5s for a
# shorter recovery, or --set input.rate=160/s to overload it.
version: 1
name: clickstream
platform:
  bandwidth: 1 Gbit/s
input:
  size: 500kB
  rate: 100/s
services:
  - {name: parse, work: 5ms, output_size: 300kB}
  - {name: drop-bots, work: 2ms, output_size: 240kB}
  - {name: enrich, work: 12ms, output_size: 360kB, parallelism: 2}
  - {name: sessions, work: 7ms, output_size: 40kB}
  - {name: top-pages, work: 3ms, output_size: 8kB}
  - {name: store, work: 4ms, output_size: 48kB}
edges:
  - parse -> drop-bots -> enrich -> sessions -> store
  - enrich -> top-pages -> store
simulation:
  duration: 3min
  policy: greedy
  noise: {distribution: lognormal, spread: 10%}
recovery:
  backups: [enrich]        # keeps its output, so a failure below it replays from here
  checkpoint_interval: 20s
  checkpoint_cost: 15ms
  restart_delay: 2s
failures:
  - {service: sessions, at: 55s}
