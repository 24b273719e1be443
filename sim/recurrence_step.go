package sim

// step is an operation's place in a round.
type step struct {
	stage           uint32
	own, data, room uint32 // places in the history
	out, in         *ticks // when its ports open; its own end where it holds none
	// A port opens at the last end if it is exclusive, or else at the last begin, which
	// passes the turn. These are all bits set for the first, and none for the second.
	outExclusive, inExclusive ticks
	planned                   ticks // its earliest begin, from the round's release
	length                    ticks // the least
	end                       ticks // of its last run
	waited                    ticks // in all, with its data and its out port
}

// work is what a computation has beyond a transfer.
type work struct {
	spread ticks
	stream stream
	total  ticks
	more   []neighbour // if it waits for several inputs or outputs
}

type neighbour struct{ data, room uint32 }

// stretch is consecutive steps of one kind. Each kind has a loop of its own, short
// enough to stay in registers.
type stretch struct {
	steps  []step
	works  []work  // nil for transfers
	claims []claim // nil if ports alone say when they may begin

	firstStage, lastStage int64
}

// frame is what the steps of one round share.
type frame struct {
	history
	round, count int64
	release      ticks
	lead         ticks // below 0 once an operation has waited for room
}

// dataSet gives the one that a step does in this round, if the run has it.
func (f *frame) dataSet(s *step) (n int64, active bool) {
	n = f.round - int64(s.stage)
	return n, uint64(n) < uint64(f.count)
}

func (f *frame) transfer(steps []step) {
	past := f.window
	past.check()
	for i := range steps {
		s := &steps[i]
		own := past.at(s.own)
		if _, active := f.dataSet(s); !active {
			*own = 0
			continue
		}
		ready, room := max(*s.out, *past.at(s.data)), *past.at(s.room)
		begin := max(s.end, *s.in, f.release+s.planned, ready)
		f.lead |= begin - room
		begin = max(begin, room)
		s.waited += begin - ready
		s.occupy(own, begin, s.length)
	}
}

func (s *step) occupy(own *ticks, begin, length ticks) {
	*s.out, *s.in, s.end, *own = begin+length&s.outExclusive, begin+length&s.inExclusive, begin+length, begin+length
}

func (f *frame) compute(steps []step, works []work) {
	past := f.window
	past.check()
	for i := range works[:len(steps)] {
		s, w := &steps[i], &works[:len(steps)][i]
		n, active := f.dataSet(s)
		if !active {
			*past.at(s.own) = 0
			continue
		}
		length := s.length + w.draw(n)
		ready, room := past.latest(w.more, max(*s.out, *past.at(s.data)), *past.at(s.room))
		begin := max(f.release+s.planned, ready)
		f.lead |= begin - room
		begin = max(begin, room)
		s.waited += begin - ready
		w.total += length
		end := begin + length
		s.end, *s.out, *past.at(s.own) = end, end, end
	}
}

func (w *work) draw(n int64) ticks { return w.stream.below(n, w.spread) }

// latest raises data and room to the ends of more neighbours.
func (past window) latest(more []neighbour, data, room ticks) (_, _ ticks) {
	for _, other := range more {
		data, room = max(data, *past.at(other.data)), max(room, *past.at(other.room))
	}
	return data, room
}

// negotiate does steps of either kind that have a claim.
func (f *frame) negotiate(st *stretch) {
	for i := range st.steps {
		s := &st.steps[i]
		n, active := f.dataSet(s)
		if !active {
			*f.at(s.own) = 0
			continue
		}
		data, room, length := *f.at(s.data), *f.at(s.room), s.length
		if st.works != nil {
			w := &st.works[i]
			data, room = f.latest(w.more, data, room)
			length += w.draw(n)
			w.total += length
		}
		ready := max(*s.out, data)
		begin := max(s.end, *s.in, f.release+s.planned, ready)
		f.lead |= begin - room
		begin = st.claims[i].settle(data, max(begin, room), length)
		s.waited += begin - ready
		s.occupy(f.at(s.own), begin, length)
	}
}
