package sim

// prefetch reads what the events in the heap are about to need. On a large graph
// nearly all of it is out of the cache; read in loops that wait for nothing, many
// lines come in the time that one would take. BenchmarkGrowth shows its worth.
func (e *engine) prefetch() {
	const most = 128
	events := e.events.slots[:min(e.events.size, most)]
	var sum int64
	for _, event := range events {
		sum += e.taskOf(event).touch()
	}
	for _, event := range events {
		t := e.taskOf(event)
		sum += t.producer.touch() + t.consumer.touch() + t.nextInput.touch() + t.nextOutput.touch()
		sum += t.op.delay + t.op.length.least + t.sender.touch() + t.receiver.touch()
		if t.contested {
			sum += t.from.touch() + t.to.touch()
		}
		for _, group := range t.turns[:t.turnSets] {
			sum += e.groups[group].first().key
		}
	}
	e.prefetched = sum
}

// touch reads a word from each of the cache lines of its receiver, which may be nil.
func (t *task) touch() int64 {
	if t == nil {
		return 0
	}
	return t.next + t.began + t.share
}

func (u *usage) touch() int64 {
	if u == nil {
		return 0
	}
	return u.since
}

func (s *station) touch() int64 {
	if s == nil {
		return 0
	}
	return int64(s.running+s.replays) + s.gates[computing].load + s.gates[sending].load
}
