package sim

// turns is a set of operations that begin in the order of their planned times,
// then oldest data set first, then by rank; under inorder, one data set at a time.
// Its queue holds the next turn of each.
type turns struct{ queue }

const rankBits = 24

func (e *engine) formTurns() {
	e.turnsOf = make([][]*turns, len(e.ops))
	for _, members := range e.turns {
		group := &turns{}
		for _, op := range members {
			t := e.tasks[op]
			e.turnsOf[op], t.takesTurns = append(e.turnsOf[op], group), true
			t.outOfTurn++
			group.push(e.turnOf(t, 0))
		}
		e.holder(group).outOfTurn--
	}
}

func (e *engine) turnOf(t *task, n int64) entry {
	if e.inOrder {
		return entry{n, uint64(t.op.rank)}
	}
	return entry{e.source.release(n) + t.op.begin, uint64(n)<<rankBits | uint64(t.op.rank)}
}

func (e *engine) holder(group *turns) *task {
	return e.tasks[e.listed[group.first().tie&(1<<rankBits-1)]]
}

// passTurn is called as t begins. A task that was cut off has had its turn already.
func (e *engine) passTurn(t *task) {
	if t.hadTurn {
		return
	}
	t.hadTurn = true
	t.outOfTurn = int8(len(e.turnsOf[t.index]))
	for _, group := range e.turnsOf[t.index] {
		if t.next+1 < e.count {
			group.replaceFirst(e.turnOf(t, t.next+1))
		} else if group.pop(); group.size == 0 {
			continue
		}
		holder := e.holder(group)
		holder.outOfTurn--
		e.consider(holder)
	}
}
