package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/streamsim/streamsim/internal/text"
)

// whyNoReserve gives a reason that needs no search, or "".
func (d *drill) whyNoReserve(failures []ServiceFailure) string {
	switch endless := namesWhere(failures, func(f ServiceFailure) bool { return f.RecoveryTime == nil }); {
	case !d.paced:
		return "a reserve holds data sets back from their arrival, so it needs an input.period"
	case !d.keepsUp:
		return "the servers do not keep up with the source even without failures; slow the source, or raise simulation.buffer if services wait for one another"
	case len(endless) > 0:
		return fmt.Sprintf("the recovery of %s does not end within %d checkpoint intervals; give the replay a larger share, or its servers less load",
			text.List(endless), longestRecovery)
	}
	return ""
}

func (d *drill) halts(f ServiceFailure) bool { return f.Halt > d.pace*1e-6 || f.RecoveryTime == nil }

// smallestReserve searches with the few services that seem to need most, and then
// confirms with all. Any that still halt become the next suspects.
func (d *drill) smallestReserve(ctx context.Context, failures []ServiceFailure) (*ReserveFigures, string, error) {
	const mostSuspects = 4
	all := make([]int, len(failures))
	need := make([]float64, len(failures)) // in data sets, if every stage from the service on takes its part of the delay
	longest := 0.0
	for s, f := range failures {
		delay := max(f.Halt, *f.RecoveryTime) / d.pace
		all[s], need[s], longest = s, delay/float64(d.stages-d.depths[s]), max(longest, delay)
	}
	search := reserveSearch{drill: d, short: -1, most: int(8*longest) + 8}
	for suspects := slices.Clone(all); ; {
		slices.SortStableFunc(suspects, func(a, b int) int { return cmp.Compare(need[b], need[a]) })
		reserve, err := search.among(ctx, suspects[:min(len(suspects), mostSuspects)], int(math.Ceil(need[suspects[0]])))
		if err != nil {
			return nil, "", err
		}
		if reserve > search.most {
			return nil, fmt.Sprintf("a failure of %s still halts the output under a reserve of %d, eight times the longest delay", search.neededFor, search.short), nil
		}
		confirmed, err := d.failEach(ctx, all, reserve, false)
		if err != nil {
			return nil, "", err
		}
		suspects = slices.DeleteFunc(slices.Clone(all), func(s int) bool { return !d.halts(confirmed[s]) })
		if len(suspects) == 0 {
			figures, err := d.price(ctx, reserve, search.neededFor, confirmed)
			return figures, "", err
		}
		for _, s := range suspects {
			need[s] = float64(reserve) + confirmed[s].Halt/d.pace/float64(d.stages-d.depths[s])
		}
		search.short, search.neededFor = reserve, confirmed[suspects[0]].Service
	}
}

// reserveSearch remembers the largest reserve that proved too small.
type reserveSearch struct {
	*drill
	short, most int
	neededFor   string
}

// among gives the least reserve that is enough for the suspects, or one above the
// most. It moves away from the guess in doubling steps, and then halves.
func (s *reserveSearch) among(ctx context.Context, suspects []int, guess int) (int, error) {
	enough := s.most + 1
	for step := 1; s.short+1 < enough; step *= 2 {
		reserve := min(max(guess, s.short+1), enough-1)
		failures, err := s.failEach(ctx, suspects, reserve, false)
		if err != nil {
			return 0, err
		}
		if halting := slices.IndexFunc(failures, s.halts); halting >= 0 {
			s.short, s.neededFor = reserve, failures[halting].Service
			guess = min(reserve+step, (reserve+enough)/2)
		} else {
			enough = reserve
			guess = max(reserve-step, (s.short+reserve)/2)
		}
	}
	return enough, nil
}

func (d *drill) price(ctx context.Context, reserve int, neededFor string, failures []ServiceFailure) (*ReserveFigures, error) {
	r, err := d.simulate(ctx, reserve, 2*(failures[0].At+float64(reserve)*d.pace))
	if err != nil {
		return nil, err
	}
	figures := &ReserveFigures{Reserve: reserve, NeededFor: neededFor, Latency: r.Latency.Mean, LatencyWithout: d.latency.Mean, Held: d.held(failures)}
	if reserve == 0 {
		figures.Latency = d.latency.Mean
	}
	worst := slices.MaxFunc(failures, func(a, b ServiceFailure) int { return cmp.Compare(a.slowdown(), b.slowdown()) })
	if figures.Held != nil {
		figures.WorstSlowdown = new(worst.slowdown())
	}
	return figures, nil
}
