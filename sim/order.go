package sim

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/streamsim/streamsim/model"
)

// order is a sequence in which every operation comes after all that it waits for,
// so that its times follow from theirs with no queue. Round r goes through the
// sequence once, and does each operation for data set r minus its stage.
type order struct {
	*setup
	buffer    int64 // the run's, or a smaller one that must never fill
	sequence  []int
	position  []int
	stage     []int64
	lastStage int64
	history   []int64 // how many of an operation's ends must be kept
}

// fixedOrder gives the order of the run, or nil if it has none that is worth following.
func (s *setup) fixedOrder(buffer int64) *order {
	n := len(s.ops)
	o := &order{setup: s, buffer: buffer, sequence: slices.Clone(s.listed), position: make([]int, n), stage: make([]int64, n), history: make([]int64, n)}
	if len(s.turns) > 0 && !s.inOrder && !o.interleave() {
		return nil
	}
	for position, op := range o.sequence {
		o.position[op] = position
	}
	for op, ends := range s.Graph.Ops() {
		if !ends.IsTransfer() {
			continue
		}
		if ends.From != model.Outside && !o.link(ends.From, op) || ends.To != model.Outside && !o.link(op, ends.To) {
			return nil
		}
	}
	return o
}

// buffersToTry gives the run's buffer, after a much smaller one if there is hope
// that it never fills. The two then give the same times, and the small one saves
// a deep graph, whose default buffer is large, a history that grows with its square.
func (s *setup) buffersToTry() []int64 {
	const margin = 32
	var longestWait ticks
	for op, ends := range s.Graph.Ops() {
		for _, service := range [...]int{ends.From, ends.To} {
			if service != model.Outside {
				gap := s.ops[op].begin - s.ops[service].begin
				longestWait = max(longestWait, gap, -gap)
			}
		}
	}
	small := longestWait/max(1, s.listPeriod) + margin
	// A second try would repeat the calls of the first.
	if small > s.buffer/2 || s.buffer == s.count || s.Observer != nil || s.OnDelivery != nil {
		return []int64{s.buffer}
	}
	return []int64{small, s.buffer}
}

// interleave winds the list around one period, which is the order of all turns if
// releases are regular. It declines if filling the pipeline would take most rounds.
func (o *order) interleave() bool {
	period := max(o.period, o.listPeriod)
	if period == 0 || o.Arrivals == Poisson {
		return false
	}
	for op := range o.ops {
		o.stage[op] = o.ops[op].begin / period
	}
	slices.SortStableFunc(o.sequence, func(a, b int) int {
		return cmp.Or(cmp.Compare(o.ops[a].begin%period, o.ops[b].begin%period), cmp.Compare(o.stage[b], o.stage[a]))
	})
	const idleRounds, mostStages = 16, 1 << 20
	o.lastStage = slices.Max(o.stage)
	return o.lastStage <= min(idleRounds*(o.count+1), mostStages)
}

// link checks that data flows from first to second along the order, and room in their buffer back.
func (o *order) link(first, second int) bool {
	return o.precedes(first, second, 0) && (!o.buffersBind() || o.precedes(second, first, o.buffer))
}

func (o *order) buffersBind() bool { return !o.inOrder && o.buffer < o.count }

// precedes reports whether a, for a data set that is lag older, is done before b.
func (o *order) precedes(a, b int, lag int64) bool {
	rounds := o.stage[b] - o.stage[a] + lag
	o.history[a] = max(o.history[a], rounds+1)
	return rounds > 0 || rounds == 0 && o.position[a] < o.position[b]
}

// ringSize gives the least power of two that holds the given number of entries.
func ringSize(entries int64) int64 { return 1 << bits.Len64(uint64(max(1, entries)-1)) }

// heavy gives the operations that hold a port or processor.
func (s *setup) heavy(ops []int) []int {
	return slices.DeleteFunc(slices.Clone(ops), func(op int) bool { return s.ops[op].light })
}

// exclusive reports whether no two of the transfers fit on their link together.
func (s *setup) exclusive(transfers []int) bool {
	least, second := capacity, capacity
	for _, op := range transfers {
		if share := s.ops[op].share; !s.ops[op].light {
			least, second = min(least, share), min(second, max(least, share))
		}
	}
	return second == capacity || least+second > capacity
}
