# Five equal services on one-port servers: the bound is 7, the best period 23/3.
#
# The example of section 2.3 in Agrawal, Benoit, Dufossé and Robert, "Mapping
# Filtering Streaming Applications With Communication Costs" (SPAA 2009).
# With --set platform.execution=outorder the period falls to 7, and with
# multi/overlap to 4. The least latency is 21.
version: 1
name: five-services
platform:
  ports: one
  execution: inorder
services:
  - {name: C1, cost: 4}
  - {name: C2, cost: 4}
  - {name: C3, cost: 4}
  - {name: C4, cost: 4}
  - {name: C5, cost: 4}
edges:
  - C1 -> C2 -> C3 -> C5
  - C1 -> C4 -> C5
