package sim

import (
	"math"
	"slices"
)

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
	owned   []crossing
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
	if l.taken += change; len(l.owned) > 0 || l.taken > 1+fairness {
		s.touch(l)
	}
}

func (s *sharing) addFlow(t *task, now ticks) {
	if f := &t.flow; f.owner == &s.outside || f.guest.level < f.owner.level {
		f.owner, f.guest = f.guest, f.owner
	}
	s.attach(t, t.length, now)
}

func (s *sharing) attach(t *task, work, now ticks) {
	f := &t.flow
	if len(f.owner.owned) == 0 {
		f.owner.served, f.owner.since = 0, now
	}
	f.ownerSlot, f.guestSlot = int32(len(f.owner.owned)), int32(len(f.guest.guests))
	f.owner.owned = append(f.owner.owned, crossing{f.guest, f.owner.servedAt(now) + work, t})
	f.guest.guests = append(f.guest.guests, crossing{other: f.owner, task: t})
	s.touch(f.owner)
	f.owner.changed = true
	s.load(f.guest, f.owner.level, f.owner.level)
}

func (s *sharing) removeFlow(t *task) {
	f := t.flow
	moved := removeAt(&f.owner.owned, f.ownerSlot)
	moved.flow.ownerSlot = f.ownerSlot
	moved = removeAt(&f.guest.guests, f.guestSlot)
	moved.flow.guestSlot = f.guestSlot
	s.touch(f.owner)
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
	served := l.servedAt(now)
	for i := len(l.owned) - 1; i >= 0; i-- {
		if c := l.owned[i]; c.target == l.next || c.target-served <= dust(served) {
			s.removeFlow(c.task)
			s.finished = append(s.finished, c.task)
		}
	}
}

// fairness is the relative difference within which two rates are equal.
const fairness = 1e-12

// settleLinks divides the touched links, which touches their neighbours, until no
// rate moves. That ends in exact arithmetic; should rounding ever keep it going,
// the tolerance grows until it stops.
func (s *sharing) settleLinks(now ticks) {
	tolerance, patience := fairness, 1000+64*len(s.links)
	for i := 0; i != len(s.touchedLinks); i++ { // the list grows meanwhile
		if i == patience {
			tolerance, patience = 10*tolerance, 2*patience
		}
		l := s.touchedLinks[i]
		s.divideLink(l, now, tolerance)
		l.touched, l.moved = 0, true
	}
	for _, l := range s.touchedLinks {
		if !l.moved {
			continue
		}
		end := never
		if l.moved = false; len(l.owned) > 0 {
			end = after(now, float64(max(0, l.next-l.served)), l.level)
		}
		s.timers.set(l.id, end)
	}
	s.touchedLinks = s.touchedLinks[:0]
}

// divideLink finds a link's level, given those of its neighbours.
func (s *sharing) divideLink(l *link, now ticks, tolerance float64) {
	l.served, l.since = l.servedAt(now), now
	level := (1 - l.taken) / float64(len(l.owned))
	if l.changed || len(l.owned) == 0 || level < math.Float64frombits(l.ceiling) {
		var holds bool
		if level, holds = l.survey(tolerance); !holds {
			s.reassign(l, l.waterLevel(tolerance), now)
			level, _ = l.survey(tolerance)
		}
	}
	if change := level - l.level; math.Abs(change) > tolerance*level {
		l.level = level
		s.spread(l, change)
	}
}

// spread is load for the other link of each owned transfer, without its unpredictable branches.
func (s *sharing) spread(l *link, change float64) {
	count, rate := len(s.touchedLinks), math.Float64bits(l.level)
	touched := slices.Grow(s.touchedLinks, len(l.owned))[:count+len(l.owned)]
	for i := range l.owned {
		other := l.owned[i].other
		other.taken += change
		other.ceiling = max(other.ceiling, rate)
		joins := (bit(len(other.owned) > 0) | bit(other.taken > 1+fairness)) &^ other.touched
		other.touched |= joins
		touched[count] = other
		count += int(joins)
	}
	s.touchedLinks = touched[:count]
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// survey gives the level that fills the link, and whether each transfer then still has the right owner.
func (l *link) survey(tolerance float64) (level float64, holds bool) {
	// Positive floats order as their bits do, and integers compare without a branch.
	taken, highestGuest, lowestOther, next := 0.0, uint64(0), uint64(math.MaxInt64), never
	for i := range l.guests {
		rate := l.guests[i].other.level
		taken, highestGuest = taken+rate, max(highestGuest, math.Float64bits(rate))
	}
	for i := range l.owned {
		c := &l.owned[i]
		lowestOther, next = min(lowestOther, math.Float64bits(c.other.level)), min(next, c.target)
	}
	if l.taken, l.ceiling, l.next, l.changed = taken, highestGuest, next, false; len(l.owned) == 0 {
		return 1, taken <= 1+tolerance
	}
	level = (1 - taken) / float64(len(l.owned))
	return level, math.Float64frombits(highestGuest) <= level*(1+tolerance) && math.Float64frombits(lowestOther) >= level*(1-tolerance)
}

// waterLevel gives the level at which the link is full whoever owns what, or 1 if
// it has room to spare. It is Newton's method from the last level, which is seldom far off.
func (l *link) waterLevel(tolerance float64) float64 {
	level, lastFree, count := l.level, -1, len(l.owned)+len(l.guests)
	for pass := 0; ; pass++ {
		ownedRate, ownedHeld := heldBelow(l.owned, level)
		guestRate, guestsHeld := heldBelow(l.guests, level)
		taken, free := ownedRate+guestRate, count-ownedHeld-guestsHeld
		switch {
		case free == 0 && taken <= 1+tolerance:
			return 1
		case free == lastFree || pass > 1 && free > lastFree:
			return level
		}
		level, lastFree = 1/float64(count), free
		if free > 0 {
			level = max(level, (1-taken)/float64(free))
		}
	}
}

// heldBelow sums the transfers that their other link holds below the level.
func heldBelow(crossings []crossing, level float64) (rate float64, count int) {
	for i := range crossings {
		limit := crossings[i].other.level
		held := uint64(bit(limit < level))
		rate, count = rate+math.Float64frombits(math.Float64bits(limit)&-held), count+int(held)
	}
	return rate, count
}

// reassign gives each transfer of a link to its bottleneck, were the link at the given level.
func (s *sharing) reassign(l *link, level float64, now ticks) {
	for i := len(l.owned) - 1; i >= 0; i-- {
		if l.owned[i].other.level < level {
			s.handOver(l.owned[i].task, now)
		}
	}
	for i := len(l.guests) - 1; i >= 0; i-- {
		if l.guests[i].other.level >= level {
			s.handOver(l.guests[i].task, now)
		}
	}
}
