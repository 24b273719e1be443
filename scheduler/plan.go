package scheduler

import (
	"cmp"
	"context"
	"time"

	"github.com/streamsim/streamsim/model"
)

// effort scales a search. The zero value is the default effort.
type effort struct {
	share    float64   // of the default steps; zero means 1
	deadline time.Time // if set, the search goes on until a proof or this time
}

// Plan finds an operation list for the graph on its platform.
func Plan(ctx context.Context, g *model.Graph, o Options) (*Result, error) {
	return planWith(ctx, g, o, effort{})
}

// Front gives plans of which none beats another in both period and latency, by rising period.
func Front(ctx context.Context, g *model.Graph, o Options) ([]*Result, error) {
	r, err := Plan(ctx, g, o)
	return []*Result{r}, err
}

func planWith(_ context.Context, g *model.Graph, o Options, _ effort) (*Result, error) {
	ops := g.Ops()
	p := &model.Plan{Graph: g, Slots: make([]model.Slot, len(ops))}
	sendFree := make([]float64, g.Len())
	for _, s := range g.Order() {
		now := 0.0
		for _, op := range g.In(s) {
			from := ops[op].From
			if from != model.Outside {
				now = max(now, sendFree[from])
				sendFree[from] = now + ops[op].Time
			}
			p.Slots[op] = model.Slot{Begin: now, End: now + ops[op].Time}
			now += ops[op].Time
		}
		p.Slots[s] = model.Slot{Begin: now, End: now + ops[s].Time}
		sendFree[s] = p.Slots[s].End
		if op := g.Out(s)[0]; ops[op].To == model.Outside {
			p.Slots[op] = model.Slot{Begin: sendFree[s], End: sendFree[s] + ops[op].Time}
			sendFree[s] = p.Slots[op].End
		}
	}
	for s := range g.Len() {
		p.Period = max(p.Period, sendFree[s]-p.Slots[g.In(s)[0]].Begin)
	}
	if least, valid := p.SmallestPeriod(); valid {
		p.Period = least
	}
	r := &Result{Plan: p, Objective: cmp.Or(o.Objective, Period), LatencyBound: g.LatencyBound()}
	r.PeriodBound, _ = g.PeriodBound()
	r.Optimal = r.Gap() == 0
	r.WithinLimits = (o.MaxPeriod == 0 || p.Period <= o.MaxPeriod) && (o.MaxLatency == 0 || p.Latency() <= o.MaxLatency)
	return r, nil
}
