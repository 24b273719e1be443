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
	filled bool // a full buffer has delayed an operation
	sent   fifo // when the last exit so far has sent each data set in flight
}

// newRecurrence gives nil if the run needs the event engine.
func newRecurrence(s *setup, buffer int64) *recurrence {
	for _, interleaved := range s.windings() {
		if rule, o := newRule(s, buffer, interleaved); rule != nil {
			return &recurrence{order: o, rule: rule, source: s.newSource()}
		}
	}
	return nil
}

func newRule(s *setup, buffer int64, interleaved bool) (rule, *order) {
	o := s.newOrder(buffer, interleaved)
	if o == nil {
		return nil, nil
	}
	if o.isSerial() {
		return newSerialRule(o), o
	}
	if general := newGeneralRule(o); general != nil {
		return general, o
	}
	return nil, nil
}

// run gives no result if a buffer smaller than the run's has filled.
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
		if r.filled && r.buffer < r.setup.buffer {
			return nil, nil
		}
		if n := round - r.lastStage; n >= 0 {
			at := max(r.sent.pop(), r.source.arrival(n)+r.hold)
			deliver(at, r.source.retire(n))
		}
	}
	result := t.result(Recurrence)
	result.Operations, result.Servers = t.delivered*int64(len(r.ops)), r.serverUse(r.rule.usage(), t.last)
	return result, nil
}

func (r *recurrence) sentOut(n int64, at ticks) { *r.sent.at(n) = max(*r.sent.at(n), at) }

func (o *order) show(op int, n int64, begin, end ticks) {
	o.Observer(Record{Op: op, DataSet: int(n), Kind: RegularWork, Begin: o.clock.time(begin), End: o.clock.time(end)})
}

// linkUsage gives the servers' use of their links, which no timing changes.
func (o *order) linkUsage() []usage {
	servers := make([]usage, o.Graph.Len())
	o.addTransfers(servers, func(int) int64 { return o.count })
	return servers
}
