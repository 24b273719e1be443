# An operation list of your own that claims too short a period; check says why.
#
# The graph and the list are those of latency 21 in section 2.3 of Agrawal, Benoit,
# Dufossé and Robert (SPAA 2009). It passes with --set plan.claimed_period=10.
version: 1
name: own-list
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
plan:
  claimed_period: 7
operations:
  - {to: C1, begin: 0, end: 1}             # from outside
  - {service: C1, begin: 1, end: 5}
  - {from: C1, to: C2, begin: 5, end: 6}
  - {from: C1, to: C4, begin: 6, end: 7}
  - {service: C2, begin: 6, end: 10}
  - {service: C4, begin: 7, end: 11}
  - {from: C2, to: C3, begin: 10, end: 11}
  - {service: C3, begin: 11, end: 15}
  - {from: C4, to: C5, begin: 11, end: 12}
  - {from: C3, to: C5, begin: 15, end: 16}
  - {service: C5, begin: 16, end: 20}
  - {from: C5, begin: 20, end: 21}         # to outside
