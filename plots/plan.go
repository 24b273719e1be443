package plots

import (
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/plots/internal/chart"
	"github.com/streamsim/streamsim/plots/internal/page"
	"github.com/streamsim/streamsim/scenarios"
)

func drawPlan(dir string, d *drawing, r *scenarios.PlanResult) error {
	style := units.Style{InSeconds: r.InSeconds}
	var pictures []page.Picture
	if d.Schedule != nil {
		title := fmt.Sprintf("Plan for %s/%s: period %s, latency %s", r.Ports, r.Execution, style.ExactTime(r.Period), style.ExactTime(r.Latency))
		pictures = append(pictures, page.Picture{Name: "gantt", Figure: d.Schedule.gantt(title, timeAxis(r.Header, "Time"), "the bottleneck")})
	}
	if d.Graph != nil {
		pictures = append(pictures, d.Graph.picture(style))
	}
	return page.Draw(dir, pictures)
}

func drawFront(dir string, _ *drawing, r *scenarios.FrontResult) error {
	style := units.Style{InSeconds: r.InSeconds}
	c := chart.XY{
		Title: "Trade-off between period and latency", Empty: "There is nothing to draw: no plan was found.",
		X: timeAxis(r.Header, "Period"), Y: timeAxis(r.Header, "Latency"),
	}
	plans := chart.Series{Name: "best plans found", Style: chart.Stairs}
	var periodBounds, latencyBounds []float64
	for _, plan := range r.Front {
		point := chart.Point{X: plan.Period, Y: plan.Latency}
		if len(r.Front) <= 4 {
			point.Label = fmt.Sprintf("(%s, %s)", brief(style, plan.Period), brief(style, plan.Latency))
		}
		plans.Points = append(plans.Points, point)
		periodBounds, latencyBounds = append(periodBounds, plan.PeriodBound), append(latencyBounds, plan.LatencyBound)
	}
	c.Series = []chart.Series{plans}
	if len(r.Front) > 0 {
		// A plan's bounds may hold only within its own limit, and the least of them holds for all.
		c.Upright = &chart.Rule{Name: "lower bounds", Value: slices.Min(periodBounds)}
		c.Level = &chart.Rule{Value: slices.Min(latencyBounds)}
	}
	if len(r.Front) == 1 {
		c.X.Zero, c.Y.Zero = true, true
		c.Note = "There is no trade-off: one plan has both the least period and the least latency found."
	}
	return page.Draw(dir, []page.Picture{{Name: "front", Figure: c}})
}
