package scheduler

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scheduler/internal/graphs"
)

// ChooseFront is [Front] over execution graphs, which it picks as [Choose] does.
// Its plans are within the limits in o, by rising period and falling latency. If
// none is, it gives the nearest alone. Between the two ends, a plan is optimal
// if no plan of the same or a lower period has a lower latency. A long front is sampled.
func ChooseFront(ctx context.Context, w model.Workflow, p model.Platform, o Options) ([]*Result, error) {
	if len(w.Services) == 1 {
		g, err := model.NewGraph(w, p)
		if err != nil {
			return nil, err
		}
		return Front(ctx, g, o)
	}
	space, err := newChoice(w, p, o)
	if err != nil {
		return nil, err
	}
	return space.front(ctx, o)
}

// choiceGap is a range of periods in which a point of the front may still lie.
type choiceGap struct {
	low, high float64
	halve     bool // asking just below the top and halving take turns: one ends a short front, the other spreads a long one
}

func (c *choice) front(ctx context.Context, o Options) ([]*Result, error) {
	const step = 1e-6 // the least difference between two periods
	searches, innerShare := 32, 0.25
	if len(c.workflow.Services) > choiceEnumerated {
		searches = 12
	}
	deadline := time.Now().Add(o.TimeLimit)
	var found []*Result
	ask := func(objective Objective, maxPeriod, share float64) (*Result, error) {
		query := o
		if query.Objective, query.MaxPeriod, query.Progress = objective, maxPeriod, nil; o.TimeLimit > 0 {
			query.TimeLimit = max(1, time.Until(deadline)/time.Duration(min(searches, 6)))
		}
		if len(found) < 2 && objective == cmp.Or(o.Objective, Period) {
			query.Progress = o.Progress
		}
		searches--
		r, err := c.choose(ctx, query, share)
		if err == nil && r.WithinLimits {
			found = append(found, r)
		}
		return r, err
	}
	fastest, err := ask(Period, o.MaxPeriod, 1)
	if err != nil {
		return nil, err
	}
	quickest, err := ask(Latency, o.MaxPeriod, 1)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		fastest.LimitsImpossible = fastest.LimitsImpossible || quickest.LimitsImpossible
		return []*Result{fastest}, nil
	}
	gaps := []choiceGap{{low: fastest.Plan.Period, high: quickest.Plan.Period}}
	for searches > 0 && len(gaps) > 0 && ctx.Err() == nil && (o.TimeLimit == 0 || time.Now().Before(deadline)) {
		slices.SortStableFunc(gaps, func(a, b choiceGap) int { return cmp.Compare(b.high-b.low, a.high-a.low) })
		gap := gaps[0]
		limit := gap.high * (1 - step)
		if gaps = gaps[1:]; limit <= gap.low {
			continue
		}
		if gap.halve {
			limit = (gap.low + limit) / 2
			gaps = append(gaps, choiceGap{low: limit, high: gap.high})
		}
		r, err := ask(Latency, limit, innerShare)
		if err != nil {
			return nil, err
		}
		if r.WithinLimits {
			gaps = append(gaps, choiceGap{gap.low, r.Plan.Period, !gap.halve})
		}
	}
	return choiceUndominated(found), nil
}

func choiceUndominated(results []*Result) []*Result {
	goal := choiceGoal(Options{})
	slices.SortStableFunc(results, func(a, b *Result) int {
		if goal.Better(choiceFigures(a), choiceFigures(b)) {
			return -1
		}
		if goal.Better(choiceFigures(b), choiceFigures(a)) {
			return 1
		}
		return 0
	})
	front := results[:1]
	for _, r := range results[1:] {
		if graphs.Below(r.Plan.Latency(), front[len(front)-1].Plan.Latency()) {
			front = append(front, r)
		}
	}
	return front
}
