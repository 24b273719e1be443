package sim

import (
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/model"
)

func (s *setup) isolated() bool { return s.Placement != nil && s.Recovery.Scheme == faults.Isolated }

// buildReplay makes the tasks that bring v's lost data sets from the backups: a
// copy of its upstream recovery set, with the transfers into it.
func (r *recovery) buildReplay(v int) {
	state := &r.services[v]
	add := func(op int) *task {
		t := r.enlist(r.newTask(op, replayClass, state.saved, r.tasks[v].next))
		state.replay = append(state.replay, t)
		return t
	}
	upstream := r.analysis.UpstreamSet(v)
	copies := make(map[int]*task, len(upstream))
	for _, u := range upstream {
		copies[u] = add(u)
		r.host(u, copies[u])
		if r.isolated() {
			r.stations[u].replays++
		} else if r.Placement != nil {
			copies[u].share = 0 // it runs beside the service's regular work
		}
	}
	for _, u := range upstream {
		for _, op := range r.Graph.In(u) {
			t, sender := add(op), r.Graph.Ops()[op].From
			connect(copies[sender], t, copies[u])
			if r.host(u, t); sender != model.Outside {
				r.host(sender, t)
			}
		}
	}
	if len(r.tasks)-len(r.ops)-len(r.services) > max(mostReplayTasks, len(r.ops)) {
		r.abort(fmt.Errorf("the replays in progress are past the limit of %d operations; add backups, or fail fewer services at once", mostReplayTasks))
	}
}

// enlist gives a task an id.
func (r *recovery) enlist(t task) *task {
	if last := len(r.freeIDs) - 1; last >= 0 {
		t.id, r.freeIDs = r.freeIDs[last], r.freeIDs[:last]
		r.tasks[t.id] = &t
	} else {
		t.id = int32(len(r.tasks))
		r.tasks = append(r.tasks, &t)
	}
	return &t
}

// recycle frees the id of a cancelled task that no queue holds any more. A stale
// event may still name the id, but acts only on a task that is due at its time.
func (r *recovery) recycle(t *task) {
	if t.cancelled && t.state == idle {
		r.freeIDs = append(r.freeIDs, t.id)
	}
}

func (r *recovery) host(service int, t *task) {
	guests := &r.services[service].guests
	if len(*guests) == cap(*guests) {
		*guests = slices.DeleteFunc(*guests, func(guest *task) bool { return guest.cancelled })
		*guests = slices.Grow(*guests, len(*guests))
	}
	*guests = append(*guests, t)
}

// dropReplay ends the replay for v, whether it is complete or must start again.
func (r *recovery) dropReplay(v int) {
	for _, t := range r.services[v].replay {
		if t.state == running {
			r.cutOff(t)
		}
		if t.activity == computing && t.next < t.limit {
			r.returnShare(t)
		}
		t.limit, t.cancelled = t.next, true
		r.recycle(t)
	}
	r.services[v].replay = nil
}

// returnShare lets an isolated service go back to regular work after its part in a replay.
func (r *recovery) returnShare(t *task) {
	if r.isolated() {
		t.from.replays--
		r.consider(r.tasks[t.index])
	}
}
