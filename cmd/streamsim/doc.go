// Command streamsim plans and simulates streaming clusters. Run it with --help,
// or see docs/commands.md.
package main
