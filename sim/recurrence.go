package sim

import "context"

// rule computes the times of one round of an order.
type rule interface {
	round(r *recurrence, round int64)
	usage() []usage
}

// recurrence is a run whose order is fixed: each begin is the maximum of earlier
// times, and each end that plus a length (Baccelli, Cohen, Olsder and Quadrat,
// Synchronization and Linearity). It gives the times of the event engine exactly.
type recurrence struct {
	*order
	rule   rule
	source source
	sent   fifo // when the last exit so far has sent each data set in flight
}

// newRecurrence gives nil if the run needs the event engine.
func newRecurrence(s *setup) *recurrence {
	o := s.fixedOrder()
	if o == nil {
		return nil
	}
	r := &recurrence{order: o, source: s.newSource()}
	if o.isSerial() {
		r.rule = newSerialRule(o)
	} else if general := newGeneralRule(o); general != nil {
		r.rule = general
	} else {
		return nil
	}
	return r
}

func (r *recurrence) run(ctx context.Context) (*Result, error) {
	const operationsBetweenChecks = 1 << 16
	t := newTally(r.setup)
	deliver := r.announcing(t)
	var unchecked int
	for round := range r.count + r.lastStage {
		if unchecked += len(r.ops); unchecked > operationsBetweenChecks || r.Observer != nil {
			if unchecked = 0; ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		r.sent.push(0)
		r.rule.round(r, round)
		if n := round - r.lastStage; n >= 0 {
			at := max(r.sent.pop(), r.source.arrival(n)+r.hold)
			deliver(at, r.source.retire(n))
		}
	}
	result := t.result(Recurrence)
	result.Operations, result.Servers = t.delivered*int64(len(r.ops)), r.serverUse(r.rule.usage(), t.last)
	return result, nil
}

// border says where an operation meets the outside.
type border uint8

const (
	inside border = iota
	entering
	leaving
)

// ran tells the source, the sink and the observer of an operation.
func (r *recurrence) ran(op int32, b border, n int64, begin, end ticks) {
	switch b {
	case entering:
		r.source.take(n, begin)
	case leaving:
		*r.sent.at(n) = max(*r.sent.at(n), end)
	}
	if r.watches(n) {
		r.Observer(Record{Op: int(op), DataSet: int(n), Kind: RegularWork, Begin: r.clock.time(begin), End: r.clock.time(end)})
	}
}
