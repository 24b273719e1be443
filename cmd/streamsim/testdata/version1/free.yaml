version: 1
name: free
platform: {ports: one, execution: inorder}
services:
  - {name: A, cost: 2, selectivity: 0.5}
  - {name: B, cost: 4}
  - {name: C, cost: 14/3}
precedence: [A -> B]
plan: {objective: period, shape: forest, max_latency: 20}
simulation: {datasets: 100}
