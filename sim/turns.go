package sim

// turns is a set of operations that begin in the order of their planned times,
// then oldest data set first, then by rank; under inorder, one data set at a time.
// Its queue holds the next turn of each.
type turns struct{ queue }

const rankBits = 24

func (e *engine) formTurns() {
	e.ranked = make([]*task, len(e.listed))
	for rank, op := range e.listed {
		e.ranked[rank] = e.tasks[op]
	}
	e.groups = make([]turns, len(e.turns))
	for i, members := range e.turns {
		group := &e.groups[i]
		group.slots = make([]entry, 0, len(members)+2*arity)
		for _, op := range members {
			t := e.tasks[op]
			t.turns[t.turnSets] = int32(i)
			t.turnSets++
			t.outOfTurn++
			group.push(e.turnOf(t, 0))
		}
		e.holder(group).outOfTurn--
	}
}

func (e *engine) turnOf(t *task, n int64) entry {
	if e.inOrder {
		return entry{n, uint64(t.rank)}
	}
	return entry{e.source.release(n) + t.op.begin, uint64(n)<<rankBits | uint64(t.rank)}
}

func (e *engine) holder(group *turns) *task { return e.ranked[group.first().tie&(1<<rankBits-1)] }

// passTurn is called as t begins. A task that was cut off has had its turn already.
func (e *engine) passTurn(t *task) {
	if t.hadTurn {
		return
	}
	t.hadTurn, t.outOfTurn = true, t.turnSets
	for _, i := range t.turns[:t.turnSets] {
		group := &e.groups[i]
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
