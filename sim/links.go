package sim

import "math"

// link is one direction of a server's bandwidth, shared max-min fairly. Each
// transfer is owned by its bottleneck, the one of its two links with the lower
// level, and runs at that level. Rates are max-min fair once every link that owns
// a transfer is full and none is overfull (Bertsekas and Gallager, Data Networks).
//
// A link counts the work that it has served to each owned transfer alike, so a
// change of level costs nothing for the transfers themselves.
type link struct {
	level   float64 // a share of the bandwidth; 1 if it owns nothing
	taken   float64 // by its guests
	ceiling uint64  // the bits of a rate that no guest exceeds
	touched uint8   // 1 while it waits to be divided
	changed bool    // transfers have come or gone since its last survey
	moved   bool    // its timer must be set again
	id      int32
	owns    int // in owned and private together
	owned   []crossing
	private queue      // by target, more owned transfers: those that no other link can hold back
	guests  []crossing // transfers that their other link owns
	served  ticks
	since   ticks
	next    ticks // the least target
}

// crossing is a transfer as one of its links sees it.
type crossing struct {
	other  *link
	target ticks // the owner's served at which it ends
	task   *task
}

// flow is a transfer's place on its two links.
type flow struct {
	owner, guest         *link
	ownerSlot, guestSlot int32
}

// targetFor gives the target of a transfer that the link is about to own.
func (l *link) targetFor(work, now ticks) ticks {
	if l.owns == 0 {
		l.served, l.since = 0, now
	}
	l.changed = true
	l.owns++
	return l.servedAt(now) + work
}

func (l *link) servedAt(now ticks) ticks {
	return l.served + ticks(float64(l.level*float64(now-l.since))+0.5)
}

func (s *sharing) touch(l *link) {
	if l.touched == 0 {
		l.touched = 1
		s.touchedLinks = append(s.touchedLinks, l)
	}
}

// load changes what a link's guests take. One with room to spare need not be divided again.
func (s *sharing) load(l *link, change, rate float64) {
	l.ceiling = max(l.ceiling, math.Float64bits(rate))
	if l.taken += change; l.owns > 0 || l.taken > 1+fairness {
		s.touch(l)
	}
}

func (s *sharing) addFlow(t *task, now ticks) {
	f := &t.flow
	if f.owner == &s.outside || f.guest.level < f.owner.level {
		f.owner, f.guest = f.guest, f.owner
	}
	// A heap keeps the link of a wide fork or join from being walked at each change,
	// but could not give up a transfer that is cut off.
	if f.guest == &s.outside && len(s.Failures) == 0 {
		f.owner.private.push(entry{f.owner.targetFor(t.length, now), uint64(t.id)})
		s.touch(f.owner)
		return
	}
	s.attach(t, t.length, now)
}

func (s *sharing) attach(t *task, work, now ticks) {
	f := &t.flow
	f.ownerSlot, f.guestSlot = int32(len(f.owner.owned)), int32(len(f.guest.guests))
	f.owner.owned = append(f.owner.owned, crossing{f.guest, f.owner.targetFor(work, now), t})
	f.guest.guests = append(f.guest.guests, crossing{other: f.owner, task: t})
	s.touch(f.owner)
	s.load(f.guest, f.owner.level, f.owner.level)
}

func (s *sharing) removeFlow(t *task) {
	f := t.flow
	moved := removeAt(&f.owner.owned, f.ownerSlot)
	moved.flow.ownerSlot = f.ownerSlot
	moved = removeAt(&f.guest.guests, f.guestSlot)
	moved.flow.guestSlot = f.guestSlot
	s.touch(f.owner)
	f.owner.owns--
	f.owner.changed, f.guest.changed = true, true
	s.load(f.guest, -f.owner.level, 0)
}

// removeAt fills the slot with the last crossing, and gives that one's task.
func removeAt(list *[]crossing, slot int32) *task {
	last := (*list)[len(*list)-1]
	(*list)[slot] = last
	*list = (*list)[:len(*list)-1]
	return last.task
}

// handOver gives a transfer to its other link.
func (s *sharing) handOver(t *task, now ticks) {
	work := s.left(t, now)
	s.removeFlow(t)
	t.flow.owner, t.flow.guest = t.flow.guest, t.flow.owner
	s.attach(t, work, now)
}

func (s *sharing) endFlows(l *link, now ticks) {
	reached := max(l.next, l.servedAt(now))
	reached += dust(reached)
	for l.private.size > 0 && l.private.first().key <= reached {
		s.finished = append(s.finished, s.tasks[l.private.pop().tie])
		l.changed = true
		l.owns--
		s.touch(l)
	}
	for i := len(l.owned) - 1; i >= 0; i-- {
		if c := l.owned[i]; c.target <= reached {
			s.removeFlow(c.task)
			s.finished = append(s.finished, c.task)
		}
	}
}
