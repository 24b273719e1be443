# Six filters with one precedence constraint: the planner chooses the graph.
#
# A cheap, strong filter shrinks the work of all that follow it, but each edge is one
# more transfer. Try plan --front, or --set plan.shape=chain.
version: 1
name: filters
platform:
  ports: one
  execution: inorder
services:
  - {name: language, cost: 2, selectivity: 0.5}
  - {name: keywords, cost: 3, selectivity: 0.4}
  - {name: spam, cost: 8, selectivity: 0.8}
  - {name: duplicates, cost: 6, selectivity: 0.7}
  - {name: sentiment, cost: 30}
  - {name: translate, cost: 24, selectivity: 2}
precedence:
  - language -> translate
