// Package importer turns another tool's topology into a scenario that runs as it
// stands: Flink plans and job details, Kafka Streams descriptions, Storm Flux,
// Graphviz DOT, WfFormat, and tables of services.
//
// A format is one file with a function that adds services and edges to a
// topology, and one line in formats. All share the later steps: names, cycles,
// the cost table, placeholders and writing. docs/importing.md derives each number.
package importer
