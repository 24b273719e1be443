package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/scenarios"
)

func (a *app) checkCommand() *cobra.Command {
	var allModels bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Validate a plan, simulate it, and compare with the analysis",
		Long: `Validate each scenario's plan or placement, simulate it without noise or failures, and
compare period and latency with the analytic ones. Exit status 1 means that a check fails.`,
		Example: `  streamsim check example:five-services --all-models
  streamsim check my-list.yaml --set plan.claimed_period=10`,
		Args: needs(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, paths []string) error { return a.check(cmd, paths, allModels) },
	}
	cmd.Flags().BoolVar(&allModels, "all-models", false, "check on all six platforms")
	return a.readsScenario(cmd)
}

func (a *app) check(cmd *cobra.Command, paths []string, allModels bool) error {
	// Every file is read first, so that a slip in the last is not found minutes later.
	loaded := make([]*scenarios.Scenario, len(paths))
	for i, path := range paths {
		var err error
		if loaded[i], err = a.load(cmd.Context(), path); err != nil {
			return err
		}
	}
	all := scenarios.CheckResult{Warnings: []string{}}
	for _, s := range loaded {
		job := s.Check
		if allModels {
			job = s.CheckAllModels
		}
		result, err := compute(a, cmd, s, job)
		if err != nil {
			return err
		}
		all.Version, all.Checks, all.Warnings = result.Version, append(all.Checks, result.Checks...), append(all.Warnings, result.Warnings...)
	}
	if err := a.show(all, all.Warnings, func(p *page) { drawChecks(p, all.Checks) }); err != nil {
		return err
	}
	if slices.ContainsFunc(all.Checks, func(c scenarios.Check) bool { return len(c.Problems) > 0 }) {
		return errNo
	}
	return nil
}

func drawChecks(p *page, checks []scenarios.Check) {
	passed := 0
	for first := 0; first < len(checks); {
		end := first + 1
		for end < len(checks) && checks[end].File == checks[first].File {
			end++
		}
		p.paragraph(checks[first].File)
		passed += drawChecksOfFile(p, checks[first:end])
		first = end
	}
	if passed == len(checks) {
		p.paragraph("The analysis holds: each plan is valid, and the simulation agrees with it.")
	} else {
		p.paragraph(fmt.Sprintf("%s failed, of %d.", units.Count(len(checks)-passed, "check"), len(checks)))
	}
}

func drawChecksOfFile(p *page, checks []scenarios.Check) (passed int) {
	time := units.Style{InSeconds: checks[0].InSeconds}.ExactTime
	headings := []string{"<platform", "bound", "period", "simulated", "latency", "simulated", "<valid", "<agrees"}
	p.table(headings, len(checks), func(i int) []string {
		c := checks[i]
		return []string{
			fmt.Sprintf("%s/%s", c.Ports, c.Execution), time(c.PeriodBound), time(c.AnalyticPeriod), units.Optional(c.SimulatedPeriod, time),
			units.Optional(c.AnalyticLatency, time), units.Optional(c.SimulatedLatency, time), yesOrNo(c.Valid), yesOrNo(c.Agrees),
		}
	})
	for _, c := range checks {
		if len(c.Problems) == 0 {
			passed++
			continue
		}
		lines := []string{fmt.Sprintf("On %s/%s:", c.Ports, c.Execution)}
		for _, problem := range c.Problems {
			lines = append(lines, "  - "+problem)
		}
		switch isList := c.AnalyticLatency != nil; {
		case c.Valid || !isList:
		case c.SmallestValidPeriod == nil:
			lines = append(lines, "  No period makes this list valid.")
		default:
			lines = append(lines, "  The smallest period at which this list is valid is "+time(*c.SmallestValidPeriod)+".")
		}
		p.paragraph(lines...)
	}
	return passed
}
