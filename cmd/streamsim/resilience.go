package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/scenarios"
)

var rankings = []string{"recovery_time", "halt", "catch_up_time", "slowdown"}

func rankedBy(figure string, r scenarios.FailureRanking) []string {
	return map[string][]string{"recovery_time": r.RecoveryTime, "halt": r.Halt, "catch_up_time": r.CatchUpTime, "slowdown": r.Slowdown}[figure]
}

func (a *app) resilienceCommand() *cobra.Command {
	var jobs count
	var by string
	var thorough bool
	cmd := &cobra.Command{
		Use:   "resilience FILE",
		Short: "Fail every service in turn, and find the reserve that hides it",
		Long: `Fail every service in turn, just before a checkpoint, and rank the failures. Say whether
recovery.max_slowdown held, and find the smallest simulation.reserve that avoids every halt.
Exit status 1 means that a limit is broken.`,
		Example: `  streamsim resilience example:shared-servers
  streamsim resilience example:clickstream --by catch_up_time
  streamsim resilience job.yaml --set recovery.checkpoint_interval=10s --json`,
		Args: needs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := text.OneOf("figure", by, rankings...); err != nil {
				return fmt.Errorf("--by: %w", err)
			}
			s, err := a.load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			result, err := a.failEach(cmd.Context(), s, scenarios.ResilienceOptions{Jobs: int(jobs), Thorough: thorough})
			if err != nil {
				return fmt.Errorf("%s: %w", s.File, err)
			}
			if err := a.show(result, result.Warnings, func(p *page) { drawResilience(p, result, by) }); err != nil {
				return err
			}
			return answer(result.Problems)
		},
	}
	cmd.Flags().Var(&jobs, "jobs", "run `N` simulations at a time; 0 means one for each core")
	cmd.Flags().BoolVar(&thorough, "thorough", false, "measure every catch-up and confirm the reserve with every service, however long it takes")
	cmd.Flags().StringVar(&by, "by", rankings[0], "rank the table by this `FIGURE`: "+text.List(rankings))
	completeFlag(cmd, "by", rankings)
	return a.readsScenario(cmd)
}

// failEach counts the failures on a terminal as they are simulated.
func (a *app) failEach(ctx context.Context, s *scenarios.Scenario, o scenarios.ResilienceOptions) (*scenarios.ResilienceResult, error) {
	report, stop := a.watch("resilience")
	defer stop()
	o.Progress = func(reserve, done, total int) {
		report(fmt.Sprintf("failure %d of %d under a reserve of %d", done, total, reserve))
	}
	return s.Resilience(ctx, o)
}

func drawResilience(p *page, r *scenarios.ResilienceResult, by string) {
	style := units.Style{InSeconds: r.InSeconds}
	p.line(fmt.Sprintf("%s: %s, %s recovery, a checkpoint every %s, reserve %d",
		r.Name, units.Count(r.ServerCount, "server"), r.Scheme, style.Time(r.CheckpointInterval), r.Reserve))
	if len(r.Failures) > 0 {
		drawRanking(p, r, by)
		p.paragraph(fmt.Sprintf("Worst recovery time: %s. Worst halt: %s. Worst catch-up: %s. Worst slowdown: %s.",
			r.Ranking.RecoveryTime[0], r.Ranking.Halt[0], r.Ranking.CatchUpTime[0], r.Ranking.Slowdown[0]), limitVerdict(r))
		p.paragraph(reserveVerdict(r)...)
	}
	p.problems(r.Problems)
}

func drawRanking(p *page, r *scenarios.ResilienceResult, by string) {
	style, names := units.Style{InSeconds: r.InSeconds}, rankedBy(by, r.Ranking)
	byName := make(map[string]scenarios.ServiceFailure, len(names))
	for _, f := range r.Failures {
		byName[f.Service] = f
	}
	headings := []string{"<failure of", "replayed", "recovery", "halt", "catch-up", "output slowdown"}
	if r.Held != nil {
		headings = append(headings[:5], "server", "slowdown", "formula")
	}
	p.table(headings, len(names), func(i int) []string {
		f := byName[names[i]]
		row := []string{f.Service, strconv.Itoa(f.Replayed), "not over", "at least " + style.Time(f.Halt), "never"}
		if f.RecoveryTime != nil {
			row[2], row[3] = style.Time(*f.RecoveryTime), style.Time(f.Halt)
		}
		if f.CatchUpTime != nil {
			row[4] = style.Time(*f.CatchUpTime)
		} else if f.CatchUpEstimate != nil {
			row[4] = "about " + style.Time(*f.CatchUpEstimate)
		}
		switch {
		case r.Held == nil:
			return append(row, units.Optional(f.OutputSlowdown, units.Percent))
		case f.Slowest == nil:
			none := units.Optional(nil, units.Percent)
			return append(row, none, none, none)
		}
		return append(row, strconv.Itoa(f.Slowest.Server), units.Percent(*f.Slowest.Measured), units.Percent(f.Slowest.Analytic))
	})
}

func limitVerdict(r *scenarios.ResilienceResult) string {
	switch {
	case r.Held == nil:
		return "Each service has a server to itself, so max_slowdown has nothing to limit; --set allocation.algorithm=best shares servers."
	case *r.Held:
		return fmt.Sprintf("max_slowdown (%s) held in every failure, to within one data set.", units.Percent(r.MaxSlowdown))
	}
	return fmt.Sprintf("max_slowdown (%s) did not hold.", units.Percent(r.MaxSlowdown))
}

func reserveVerdict(r *scenarios.ResilienceResult) []string {
	style, least := units.Style{InSeconds: r.InSeconds}, r.SmallestReserve
	if least == nil {
		return []string{"No reserve was found that avoids every halt: " + r.NoReserve + "."}
	}
	confirmed := "confirmed by simulation"
	if least.Confirmed < len(r.Failures) {
		confirmed += fmt.Sprintf(" for the %d likeliest of %d services (--thorough tries them all)", least.Confirmed, len(r.Failures))
	}
	if least.Reserve == 0 {
		return []string{"No failure halts the output even without a reserve, " + confirmed + "."}
	}
	lines := []string{
		fmt.Sprintf("A reserve of %s avoids every halt, %s; with one less, a failure of %s halts the output.",
			units.Count(least.Reserve, "data set"), confirmed, least.NeededFor),
		fmt.Sprintf("It raises the latency from %s to %s. Try --set simulation.reserve=%d.",
			style.Time(least.LatencyWithout), style.Time(least.Latency), least.Reserve),
	}
	if least.Held != nil {
		verdict := map[bool]string{true: "holds", false: "does not hold; where services wait for data, a larger reserve helps"}[*least.Held]
		lines = append(lines, fmt.Sprintf("Under it the worst slowdown is %s, and max_slowdown %s.", units.Percent(*least.WorstSlowdown), verdict))
	}
	return lines
}
