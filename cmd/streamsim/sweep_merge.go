package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/streamsim/streamsim/plots"
	"github.com/streamsim/streamsim/scenarios/sweep"
)

func (a *app) mergeCommand() *cobra.Command {
	var out string
	var view plots.SweepView
	cmd := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Join the shards of a sweep into its tables, plots and report",
		Long: `Join the runs that sweep --shard left in one shared folder, or in a folder for each shard.
The results are those of one local sweep, byte for byte. Exit status 1 means that runs are
still missing, or that none succeeded.`,
		Example: `  streamsim merge out
  streamsim merge shard-* --out out`,
		Args: needs(1, math.MaxInt),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				out, args = args[0], args[1:]
			}
			return a.merge(cmd.Context(), out, args, view)
		},
	}
	addOut(cmd, &out, "gather everything in `DIR`, rather than in the first folder")
	addView(cmd, &view)
	return cmd
}

var viewFlags = []string{"y", "x", "series", "at"}

// addView gives a command the flags that choose what to draw of a sweep.
func addView(cmd *cobra.Command, view *plots.SweepView) {
	cmd.Flags().StringSliceVar(&view.Figures, "y", nil, "show and plot this `FIGURE` of a sweep, a column of results.csv; may be repeated")
	cmd.Flags().StringVar(&view.X, "x", "", "plot against this varied `KEY`, or case")
	cmd.Flags().StringVar(&view.Series, "series", "", "draw a series for each value of this varied `KEY`, or case")
	cmd.Flags().StringArrayVar(&view.At, "at", nil, "hold a varied `key=value` in the plots; may be repeated")
	var names []string
	for _, figure := range sweep.Figures() {
		names = append(names, cobra.CompletionWithDesc(figure.Name, figure.Title))
	}
	completeFlag(cmd, "y", names)
}

func (a *app) merge(ctx context.Context, dir string, others []string, view plots.SweepView) error {
	summary, err := sweep.Merge(ctx, dir, others...)
	if err == nil {
		err = lead(ctx, summary, view)
	}
	if err != nil {
		return err
	}
	if err := a.show(summary, summary.Warnings, func(p *page) { drawSweep(p, summary) }); err != nil {
		return err
	}
	if summary.Missing > 0 {
		a.tell("to do the missing runs here: streamsim sweep --out " + dir)
		return errNo
	}
	if err := a.save(dir, func() error { return plots.WriteSweep(dir, summary, view) }); err != nil {
		return err
	}
	if summary.Failed == summary.Runs {
		return errNo
	}
	return nil
}

// lead makes the figures that --y names those of the table and the verdict too.
func lead(ctx context.Context, s *sweep.Summary, view plots.SweepView) error {
	if len(view.Figures) == 0 {
		return nil
	}
	return s.Lead(ctx, view.Figures...)
}

func drawSweep(p *page, s *sweep.Summary) {
	p.line(s.Name)
	if s.Missing == 0 {
		headings, rows := s.Table(mostRows)
		for i, heading := range headings {
			if i < len(s.Axes) || heading == "status" {
				headings[i] = "<" + heading
			}
		}
		p.rows(headings, rows)
		if s.PointCount > len(rows) {
			p.line(fmt.Sprintf("… and %d more points; summary.csv has them all.", s.PointCount-len(rows)))
		}
		if s.Repeats*s.Workflows > 1 {
			p.line("Figures are means, and ± gives their 95% intervals.")
		}
	}
	p.paragraph(s.Verdict()...)
}
