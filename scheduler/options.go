package scheduler

import (
	"time"

	"github.com/streamsim/streamsim/model"
)

// Objective is what a planner minimises; the other figure breaks ties.
type Objective string

// The objectives.
const (
	Period  Objective = "period"
	Latency Objective = "latency"
)

// Shape restricts the graph that [Choose] may pick.
type Shape string

// The shapes.
const (
	AnyShape Shape = "any"
	Forest   Shape = "forest"
	Chain    Shape = "chain"
)

// Options guide a planner. The zero value asks for the least period at the default effort.
type Options struct {
	Objective  Objective // zero means Period
	Shape      Shape     // zero means AnyShape
	MaxLatency float64   // zero means no limit
	MaxPeriod  float64   // zero means no limit

	// TimeLimit makes the search use every core until it has a proof or the time is
	// up. Zero counts effort in steps, so that results repeat.
	TimeLimit time.Duration
	// Progress, if set, is told of each better value of the objective and of its
	// bound. Calls do not overlap.
	Progress func(best, bound float64)
}

// Result is a valid plan and what is known of its quality.
type Result struct {
	Plan      *model.Plan
	Objective Objective

	// PeriodBound and LatencyBound are proven lower bounds for the problem as posed.
	// The objective's bound equals the plan's figure when that is optimal.
	PeriodBound, LatencyBound float64
	// PeriodExact is the period as a fraction, such as "23/3"; "" if that would be long.
	PeriodExact string
	// Optimal says that no plan within the limits has a better objective. It is proven.
	Optimal bool
	// Binding says in words what keeps the objective from being lower, or, if the
	// limit on the other figure is missed, what keeps that one up.
	Binding string

	// WithinLimits is false if the plan is only the nearest to MaxLatency and
	// MaxPeriod. LimitsImpossible then says that no plan can meet them.
	WithinLimits, LimitsImpossible bool

	// AsGiven and BestChain are set by [Choose]: the objective of the precedence
	// graph as it stands, and of the best chain found.
	AsGiven, BestChain *float64
}

// Gap is how far the objective lies above its bound, as a share of the objective.
func (r *Result) Gap() float64 {
	value, bound := r.Plan.Period, r.PeriodBound
	if r.Objective == Latency {
		value, bound = r.Plan.Latency(), r.LatencyBound
	}
	if r.Optimal || value <= bound {
		return 0
	}
	return 1 - bound/value
}
