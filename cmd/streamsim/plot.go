package main

import (
	"github.com/spf13/cobra"

	"github.com/streamsim/streamsim/plots"
)

func (a *app) plotCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "plot DIR",
		Short:   "Redraw the pictures and report of a folder that --out wrote",
		Example: `  streamsim plot out`,
		Args:    needs(1, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if err := plots.Redraw(args[0]); err != nil {
				return err
			}
			result := struct {
				Version  int      `json:"version"`
				Folder   string   `json:"folder"`
				Warnings []string `json:"warnings"`
			}{1, args[0], []string{}}
			return a.show(result, nil, func(p *page) { p.line("Redrew " + args[0] + ".") })
		},
	}
}
