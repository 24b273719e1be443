package model

import (
	"cmp"
	"slices"
)

// Totals gives the time that service s spends on one data set at full
// bandwidth: the paper's C_in, C_comp and C_out.
func (g *Graph) Totals(s int) (receive, compute, send float64) {
	for _, op := range g.In(s) {
		receive += g.ops[op].Time
	}
	for _, op := range g.Out(s) {
		send += g.ops[op].Time
	}
	return receive, g.ops[s].Time, send
}

// PeriodBound gives a period that no plan can beat with one service to a server,
// and the first service that sets it.
func (g *Graph) PeriodBound() (bound float64, bottleneck int) {
	for s := range g.names {
		receive, compute, send := g.Totals(s)
		cycle := receive + compute + send
		if g.platform.Execution == Overlap {
			cycle = max(receive, compute, send)
		}
		if cycle > bound {
			bound, bottleneck = cycle, s
		}
	}
	return bound, bottleneck
}

// LatencyBound gives a latency that no plan can beat on any platform: the
// longest path, where the transfers of one link cannot together exceed its bandwidth.
func (g *Graph) LatencyBound() float64 {
	// done[s] is the least time until s has computed; left[s] the least from its start to the end.
	done, left := make([]float64, g.Len()), make([]float64, g.Len())
	var link []waitingTransfer
	throughLink := func(transfers []int, lead []float64, farEnd func(Op) int) float64 {
		link = link[:0]
		for _, op := range transfers {
			t := waitingTransfer{length: g.ops[op].Time}
			if s := farEnd(g.ops[op]); s != Outside {
				t.lead = lead[s]
			}
			link = append(link, t)
		}
		return finishInTurn(link)
	}
	for _, s := range g.order {
		done[s] = throughLink(g.In(s), done, func(o Op) int { return o.From }) + g.ops[s].Time
	}
	bound := 0.0
	for _, s := range slices.Backward(g.order) {
		after := throughLink(g.Out(s), left, func(o Op) int { return o.To })
		left[s] = after + g.ops[s].Time
		bound = max(bound, done[s]+after)
	}
	return bound
}

type waitingTransfer struct{ lead, length float64 }

// finishInTurn gives the earliest end of transfers on one link, none of which
// may begin before its lead.
func finishInTurn(link []waitingTransfer) float64 {
	slices.SortFunc(link, func(a, b waitingTransfer) int { return cmp.Compare(a.lead, b.lead) })
	end := 0.0
	for _, t := range link {
		end = max(end, t.lead) + t.length
	}
	return end
}
