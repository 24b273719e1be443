package main

import (
	"github.com/spf13/cobra"

	"github.com/streamsim/streamsim/scenarios"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of scenario files, for editors",
		Example: `  streamsim schema > scenario.schema.json`,
		Args:    needs(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.print(scenarios.Schema()) },
	}
}
