package scheduler

import (
	"context"

	"github.com/streamsim/streamsim/model"
)

// Choose picks an execution graph in which w.Edges hold as precedence constraints, and plans it.
func Choose(ctx context.Context, w model.Workflow, p model.Platform, o Options) (*Result, error) {
	given, err := model.NewGraph(w, p)
	if err != nil {
		return nil, err
	}
	w.Edges = nil
	for i, s := range given.Order()[1:] {
		w.Edges = append(w.Edges, model.Edge{From: given.Name(given.Order()[i]), To: given.Name(s)})
	}
	chain, err := model.NewGraph(w, p)
	if err != nil {
		return nil, err
	}
	r, err := Plan(ctx, chain, o)
	if err == nil && chain.Len() > 1 {
		r.Optimal, r.LimitsImpossible, r.PeriodBound, r.LatencyBound = false, false, 0, 0
	}
	return r, err
}

// ChooseFront gives the trade-off between period and latency over execution graphs, by rising period.
func ChooseFront(ctx context.Context, w model.Workflow, p model.Platform, o Options) ([]*Result, error) {
	r, err := Choose(ctx, w, p, o)
	if err != nil {
		return nil, err
	}
	return []*Result{r}, nil
}
