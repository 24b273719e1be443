package scheduler

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scheduler/internal/cyclic"
	"github.com/streamsim/streamsim/scheduler/internal/makespan"
)

// goal is a figure to minimise, and the limit on the other one.
type goal struct {
	minimised cyclic.Figure
	limit     float64
}

// outcome is the best schedule found for a goal. If none met a request's limit, it
// belongs to the goal of coming nearest, and so minimises the other figure.
type outcome struct {
	goal
	best   *cyclic.Schedule
	bounds [2]float64
}

func (o *outcome) proven() bool {
	return cyclic.AtMost(o.minimised.Of(o.best), o.bounds[o.minimised])
}

// rules are the two choices of a platform.
type rules struct {
	ports     model.Ports
	execution model.Execution
}

// stricter lists the platforms one step stricter, whose plans are valid here too.
func (r rules) stricter() []rules {
	var found []rules
	if r.ports == model.MultiPort {
		found = append(found, rules{model.OnePort, r.execution})
	}
	switch r.execution {
	case model.Overlap:
		found = append(found, rules{r.ports, model.OutOrder})
	case model.OutOrder:
		found = append(found, rules{r.ports, model.InOrder})
	}
	return found
}

type question struct {
	rules
	goal
}

// planner answers questions on one graph, and remembers the answers.
type planner struct {
	g        *model.Graph
	rules    rules
	effort   effort
	progress func(best, bound float64)

	problems map[rules]*cyclic.Problem
	quickest map[model.Ports]makespan.Result
	outcomes map[question]*outcome
}

func newPlanner(g *model.Graph, e effort) *planner {
	e.share = cmp.Or(e.share, 1)
	return &planner{
		g: g, rules: rules{g.Platform().Ports, g.Platform().Execution}, effort: e,
		problems: map[rules]*cyclic.Problem{}, quickest: map[model.Ports]makespan.Result{}, outcomes: map[question]*outcome{},
	}
}

func (p *planner) problem(r rules) *cyclic.Problem {
	if p.problems[r] == nil {
		p.problems[r] = cyclic.NewProblem(p.g.Under(r.ports, r.execution))
	}
	return p.problems[r]
}

// The parts of the default steps that each stage may take.
const (
	partToConstruct = 0.3
	partForShares   = 0.15
	partForTies     = 0.08
	partToExplain   = 0.1
)

// steps gives a part of the effort. Small graphs get less, since they have few orders.
func (p *planner) steps(part float64) int64 {
	const most, perPairOfOps = 1e8, 1e5
	ops := float64(len(p.g.Ops()))
	return int64(min(most, perPairOfOps*ops*ops) * part * p.effort.share)
}

// solveInTime solves a goal on the graph's own platform, and uses any time that is left.
func (p *planner) solveInTime(ctx context.Context, g goal) *outcome {
	q := question{p.rules, g}
	if p.effort.deadline.IsZero() {
		return p.solve(ctx, q)
	}
	ctx, stop := context.WithDeadline(ctx, p.effort.deadline)
	defer stop()
	found := p.solve(ctx, q)
	if found.minimised != g.minimised && !found.proven() && cyclic.AtMost(found.bounds[found.minimised], g.limit) {
		if found = p.reachLimit(ctx, q, found); cyclic.AtMost(found.minimised.Of(found.best), g.limit) {
			found = p.search(ctx, q, found)
		}
	}
	if found.proven() || ctx.Err() != nil {
		return found
	}
	return p.race(ctx, found, nil)
}

// reachLimit spends time on the limited figure, until it meets the limit.
func (p *planner) reachLimit(ctx context.Context, q question, nearest *outcome) *outcome {
	racing, stop := context.WithCancel(ctx)
	defer stop()
	return p.race(racing, nearest, func(best, bound float64) {
		if cyclic.AtMost(best, q.limit) || !cyclic.AtMost(bound, q.limit) {
			stop()
		}
	})
}

// race improves an outcome on every core, for nearly all the time that is left.
func (p *planner) race(ctx context.Context, from *outcome, watch func(best, bound float64)) *outcome {
	const partToRace = 0.97
	deadline := time.Now().Add(time.Duration(partToRace * float64(time.Until(p.effort.deadline))))
	racing, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	if watch == nil {
		watch = p.progress
	}
	if from.goal == (goal{cyclic.Latency, math.Inf(1)}) {
		timed := makespan.Solve(racing, p.g, makespan.Options{Deadline: deadline, Progress: watch})
		if before := p.quickest[p.rules.ports]; before.Latency < timed.Latency {
			timed.Slots, timed.Latency, timed.Critical = before.Slots, before.Latency, before.Critical
		}
		timed.Bound = max(timed.Bound, from.bounds[cyclic.Latency])
		p.quickest[p.rules.ports] = timed
		return p.leastLatency(ctx, p.rules)
	}
	s := p.problem(p.rules).NewSearch(cyclic.Goal{Minimise: from.minimised, Limit: from.limit, Known: from.bounds, Progress: watch})
	s.Offer(from.best)
	s.Race(racing)
	return p.breakTie(ctx, p.rules, outcomeOf(s, from.goal, from.bounds))
}

func (p *planner) solve(ctx context.Context, q question) *outcome {
	if p.outcomes[q] != nil {
		return p.outcomes[q]
	}
	var found *outcome
	if q.minimised == cyclic.Period {
		found = p.search(ctx, q, nil)
	} else if math.IsInf(q.limit, 1) {
		found = p.leastLatency(ctx, q.rules)
	} else if quickest := p.solve(ctx, question{q.rules, goal{cyclic.Latency, math.Inf(1)}}); quickest.proven() && cyclic.AtMost(quickest.best.Period, q.limit) {
		found = quickest
	} else {
		found = p.search(ctx, q, quickest)
	}
	p.outcomes[q] = found
	return found
}

// leastLatency schedules one data set, then finds the least period at that latency.
func (p *planner) leastLatency(ctx context.Context, r rules) *outcome {
	quickest, known := p.quickest[r.ports]
	if !known {
		o := makespan.Options{Progress: p.progress}
		const stepsOfMakespan, shareBeforeRace = 1e8, 0.01
		if share := p.effort.share; !p.effort.deadline.IsZero() {
			o.Steps = stepsOfMakespan * shareBeforeRace
		} else if share != 1 {
			o.Steps = max(1, int64(stepsOfMakespan*share))
		}
		quickest = makespan.Solve(ctx, p.g.Under(r.ports, r.execution), o)
		p.quickest[r.ports] = quickest
	}
	problem := p.problem(r)
	found := &outcome{goal: goal{cyclic.Latency, math.Inf(1)}, best: problem.Repeat(quickest.Slots)}
	found.bounds = [2]float64{cyclic.Period: problem.Floor(cyclic.Period), cyclic.Latency: quickest.Bound}
	if quickest.Optimal {
		found.bounds[cyclic.Latency] = found.best.Latency
	}
	// A tie-break that lowered the latency on one platform might not on a looser one.
	if tied := p.breakTie(ctx, r, found); cyclic.AtMost(found.best.Latency, tied.best.Latency) {
		return tied
	}
	return found
}

// search runs every method on one question. The seed, if any, is an outcome on the same platform.
func (p *planner) search(ctx context.Context, q question, seed *outcome) *outcome {
	problem := p.problem(q.rules)
	wanted := cyclic.Goal{Minimise: q.minimised, Limit: q.limit}
	if q.rules == p.rules {
		wanted.Progress = p.progress
	}
	if seed != nil {
		wanted.Known = seed.bounds
	}
	s := problem.NewSearch(wanted)
	if seed != nil {
		s.Offer(seed.best)
	}
	s.Construct(ctx, p.steps(partToConstruct))
	var nearest *outcome
	if best, _ := s.State(); best == nil {
		nearest = p.solve(ctx, question{q.rules, goal{q.minimised.Other(), math.Inf(1)}})
		if s.Offer(nearest.best); !cyclic.AtMost(nearest.minimised.Of(nearest.best), q.limit) {
			return nearest
		}
	}
	s.Bound(ctx, p.steps(partToConstruct))
	part := 1.0
	if q.ports == model.MultiPort {
		part = partForShares
	} else {
		s.Improve(ctx, p.steps(part), cyclic.AllMoves)
	}
	for _, stricter := range q.stricter() {
		p.borrow(ctx, s, question{stricter, q.goal})
	}
	if q.ports == model.MultiPort {
		s.Improve(ctx, p.steps(part), cyclic.SharesOnly)
	}
	floors := [2]float64{problem.Floor(cyclic.Period), problem.Floor(cyclic.Latency)}
	return p.breakTie(ctx, q.rules, outcomeOf(s, q.goal, floors))
}

// borrow offers a stricter platform's plan, unless bounds show that it cannot be better.
func (p *planner) borrow(ctx context.Context, s *cyclic.Search, q question) {
	if s.Proven() || ctx.Err() != nil {
		return
	}
	best, _ := s.State()
	problem := p.problem(q.rules)
	if !cyclic.AtMost(problem.Floor(q.minimised.Other()), q.limit) {
		return
	}
	bound := problem.NewSearch(cyclic.Goal{Minimise: q.minimised, Limit: q.limit}).Bound(ctx, p.steps(partToConstruct))
	if !cyclic.AtMost(q.minimised.Of(best), bound) {
		s.Offer(p.solve(ctx, q).best)
	}
}

func outcomeOf(s *cyclic.Search, g goal, bounds [2]float64) *outcome {
	found := &outcome{goal: g, bounds: bounds}
	found.best, found.bounds[g.minimised] = s.State()
	return found
}

// breakTie lowers the other figure without raising the one minimised.
func (p *planner) breakTie(ctx context.Context, r rules, found *outcome) *outcome {
	f := found.minimised
	s := p.problem(r).NewSearch(cyclic.Goal{Minimise: f.Other(), Limit: f.Of(found.best), Known: found.bounds})
	s.Offer(found.best)
	s.Construct(ctx, p.steps(partToConstruct))
	s.Bound(ctx, p.steps(partForTies))
	s.Improve(ctx, p.steps(partForTies), cyclic.AllMoves)
	tied := *found
	tied.best, _ = s.State()
	return &tied
}
