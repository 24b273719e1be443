package main

import (
	"fmt"
	"strings"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/scheduler"
)

func drawPlan(p *page, r *scenarios.PlanResult) {
	style := units.Style{InSeconds: r.InSeconds}
	p.line(fmt.Sprintf("%s: %s, %s/%s, least %s", r.Name, units.Count(r.Plan.Graph.Len(), "service"), r.Ports, r.Execution, r.Objective))
	p.rows([]string{"<figure", "bound", "plan"}, [][]string{
		{"period", style.ExactTime(r.PeriodBound), style.ExactTime(r.Period)},
		{"latency", style.ExactTime(r.LatencyBound), style.ExactTime(r.Latency)},
	})
	p.paragraph(planNotes(&r.PlanFigures, style)...)
	p.table([]string{"<operation", "begin", "end"}, len(r.Operations), func(i int) []string {
		o := r.Operations[i]
		return []string{nameOperation(o), style.ExactTime(o.Begin), style.ExactTime(o.End)}
	})
	p.problems(r.Problems)
}

func nameOperation(o model.Operation) string {
	switch {
	case o.Service != "":
		return o.Service + " computes"
	case o.From == "":
		return "(outside) -> " + o.To
	case o.To == "":
		return o.From + " -> (outside)"
	}
	return o.From + " -> " + o.To
}

// planNotes say how good a plan is, what binds it, and what choosing its graph gained.
func planNotes(plan *scenarios.PlanFigures, style units.Style) []string {
	var notes []string
	switch {
	case len(plan.Problems) > 0:
	case plan.Optimal:
		notes = append(notes, fmt.Sprintf("The plan's %s is proven optimal.", plan.Objective))
	default:
		notes = append(notes, fmt.Sprintf("The plan's %s is not proven optimal: none is below %s, which leaves a gap of %s.",
			plan.Objective, style.ExactTime(plan.ProvenBound), units.Percent(plan.Gap)))
	}
	if plan.Binding != "" {
		notes = append(notes, "What binds it: "+strings.TrimSuffix(plan.Binding, ".")+".")
	}
	if plan.Choice != nil {
		notes = append(notes, choiceNotes(plan, style)...)
	}
	return notes
}

func choiceNotes(plan *scenarios.PlanFigures, style units.Style) []string {
	edges := make([]string, len(plan.Edges))
	for i, edge := range plan.Edges {
		edges[i] = edge.From + " -> " + edge.To
	}
	if len(edges) == 0 {
		edges = []string{"every service on its own"}
	}
	notes := []string{"The scenario has no edges, so the planner chose the graph: " + text.List(edges) + "."}
	chosen := plan.Period
	if plan.Objective == scheduler.Latency {
		chosen = plan.Latency
	}
	for _, other := range []struct {
		name  string
		value *float64
	}{{"The precedence graph as given", plan.Choice.AsGiven}, {"The best chain found", plan.Choice.BestChain}} {
		if other.value == nil {
			continue
		}
		note := fmt.Sprintf("%s has %s %s", other.name, plan.Objective, style.ExactTime(*other.value))
		if *other.value > chosen*(1+model.Tolerance) {
			note += "; the choice gains " + units.Percent(1 - chosen / *other.value)
		}
		notes = append(notes, note+".")
	}
	return notes
}

func drawFront(p *page, r *scenarios.FrontResult) {
	style := units.Style{InSeconds: r.InSeconds}
	p.line(fmt.Sprintf("%s: period against latency, %s/%s", r.Name, r.Front[0].Ports, r.Front[0].Execution))
	p.table([]string{"period", "latency", "<proven optimal"}, len(r.Front), func(i int) []string {
		plan := r.Front[i]
		return []string{style.ExactTime(plan.Period), style.ExactTime(plan.Latency), yesOrNo(plan.Optimal)}
	})
	if len(r.Front) == 1 && r.Front[0].WithinLimits {
		p.paragraph("One plan has both the least period and the least latency found, so there is nothing to trade.")
	}
	p.problems(r.Front[0].Problems)
}
