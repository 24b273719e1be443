# Section 3.3 of the SPAA 2009 paper: period 12 on multi-port links, 13 on one-port ones.
#
# From Agrawal, Benoit, Dufossé and Robert. Six links are busy for 12 of each period,
# and whole transfers cannot fill them all.
version: 1
name: ports-and-period
services:
  - {name: C1, cost: 0.01, selectivity: 3}
  - {name: C2, cost: 0.01, selectivity: 3}
  - {name: C3, cost: 0.01, selectivity: 4}
  - {name: C4, cost: 0.01, selectivity: 2}
  - {name: C5, cost: 0.01, selectivity: 0.01}
  - {name: C6, cost: 0.01, selectivity: 0.01}
  - {name: C7, cost: 0.01, selectivity: 0.01}
  - {name: C8, cost: 0.01, selectivity: 0.01}
edges: [
  C1 -> C5, C1 -> C6, C1 -> C7, C1 -> C8,
  C2 -> C5, C2 -> C6, C2 -> C7, C2 -> C8,
  C3 -> C5, C3 -> C6, C3 -> C7,
  C4 -> C5, C4 -> C6, C4 -> C7]
