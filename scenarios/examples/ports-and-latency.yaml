# Section 3.2 of the SPAA 2009 paper: latency 20 on multi-port links, 21 on one-port ones.
#
# From Agrawal, Benoit, Dufossé and Robert. Every sender has 6 to send and every
# receiver 6 to take, which only shared links do without a pause.
version: 1
name: ports-and-latency
plan:
  objective: latency
services:
  - {name: C1, cost: 1}
  - {name: C2, cost: 1, selectivity: 2}
  - {name: C3, cost: 1, selectivity: 2}
  - {name: C4, cost: 1, selectivity: 3}
  - {name: C5, cost: 1, selectivity: 3}
  - {name: C6, cost: 1, selectivity: 3}
  - {name: C7, cost: 1}
  - {name: C8, cost: 1}
  - {name: C9, cost: 1}
  - {name: C10, cost: 1}
  - {name: C11, cost: 1}
  - {name: C12, cost: 1}
edges: [
  C1 -> C7, C1 -> C8, C1 -> C9, C1 -> C10, C1 -> C11, C1 -> C12,
  C2 -> C7, C2 -> C8, C2 -> C9,
  C3 -> C10, C3 -> C11, C3 -> C12,
  C4 -> C7, C4 -> C10,
  C5 -> C8, C5 -> C11,
  C6 -> C9, C6 -> C12]
