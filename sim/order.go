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

// windings says how to try a run's order: interleaved or one data set at a time. Without
// turns either will do; the first is faster, and the second plainer to an observer.
func (s *setup) windings() (interleaved []bool) {
	switch {
	case s.inOrder:
	case len(s.turns) > 0:
		return []bool{true}
	case s.Observer == nil && s.lastBegin()-s.firstBegin() <= float64(s.count)*s.Plan.Period:
		return []bool{true, false}
	}
	return []bool{false}
}

// newOrder gives the order of the run, or nil if it has none that is worth following.
func (s *setup) newOrder(buffer int64, interleaved bool) *order {
	n := len(s.ops)
	o := &order{setup: s, buffer: buffer, sequence: slices.Clone(s.listed), position: make([]int, n), stage: make([]int64, n), history: make([]int64, n)}
	if interleaved && !o.interleave() {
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
	const idleRounds, mostStages = 16, 1 << 20
	if o.lastStage = slices.Max(o.stage); o.lastStage > min(idleRounds*(o.count+1), mostStages) {
		return false
	}
	sortOps(o.sequence, func(op int) (int64, int64) { return o.ops[op].begin % period, o.lastStage - o.stage[op] })
	return true
}

// sortOps is a stable sort by two keys, which it asks for only once.
func sortOps(ops []int, keys func(op int) (major, minor int64)) {
	type keyed struct {
		major, minor int64
		position, op int32
	}
	all := make([]keyed, len(ops))
	for i, op := range ops {
		major, minor := keys(op)
		all[i] = keyed{major, minor, int32(i), int32(op)}
	}
	slices.SortFunc(all, func(a, b keyed) int {
		if a.major != b.major {
			return cmp.Compare(a.major, b.major)
		}
		return cmp.Or(cmp.Compare(a.minor, b.minor), cmp.Compare(a.position, b.position))
	})
	for i := range all {
		ops[i] = int(all[i].op)
	}
}

// awaited gives the operations whose data op needs, and those that make room for it.
func (o *order) awaited(op int) (data, room []int) {
	ends := o.Graph.Ops()[op]
	if !ends.IsTransfer() {
		data, room = o.Graph.In(op), o.Graph.Out(op)
	} else {
		if ends.From != model.Outside {
			data = []int{ends.From}
		}
		if ends.To != model.Outside {
			room = []int{ends.To}
		}
	}
	if !o.buffersBind() {
		return data, nil
	}
	return data, room
}

// link checks that data flows from first to second along the order, and room in their buffer back.
func (o *order) link(first, second int) bool {
	return o.precedes(first, second, 0) && (!o.buffersBind() || o.precedes(second, first, o.buffer))
}

func (o *order) buffersBind() bool { return !o.inOrder && o.buffer < o.count }

// precedes reports whether a, for a data set that is lag older, is done before b.
func (o *order) precedes(a, b int, lag int64) bool {
	rounds := o.rounds(a, b, lag)
	o.history[a] = max(o.history[a], rounds+1)
	return rounds > 0 || rounds == 0 && o.position[a] < o.position[b]
}

// rounds gives how many rounds before b it is that a does a data set that is lag older.
func (o *order) rounds(a, b int, lag int64) int64 { return o.stage[b] - o.stage[a] + lag }

// ringSize gives the least power of two that holds the given number of entries.
func ringSize(entries int64) int64 { return 1 << bits.Len64(uint64(max(1, entries)-1)) }

// heavy gives the operations that hold a port or processor.
func (s *setup) heavy(ops []int) []int {
	return slices.DeleteFunc(slices.Clone(ops), func(op int) bool { return s.ops[op].light })
}

// oneByOne reports whether all the transfers of a link take turns, each after the end of the last.
func (s *setup) oneByOne(transfers []int) bool {
	return !slices.ContainsFunc(transfers, func(op int) bool { return s.ops[op].light }) && s.exclusive(transfers)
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
