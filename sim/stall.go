package sim

import (
	"fmt"
	"slices"
)

// stall describes a ring of operations that wait for each other. Once nothing
// runs, every unfinished task waits for another, so there is always one.
func (e *engine) stall() []string {
	const mostShown = 24
	var lines []string
	seen := map[*task]int{}
	t := e.tasks[slices.IndexFunc(e.tasks, func(t *task) bool { return t.next == e.delivered })]
	for t != nil {
		if start, isRing := seen[t]; isRing {
			lines = lines[start:]
			break
		}
		seen[t] = len(lines)
		awaited, reason := e.awaited(t)
		lines = append(lines, fmt.Sprintf("the %s (data set %d) waits for %s", e.Graph.Describe(int(t.index)), t.next, reason))
		t = awaited
	}
	if len(lines) > mostShown {
		lines = append(lines[:mostShown], fmt.Sprintf("and so on, through %d more operations", len(lines)-mostShown))
	}
	return lines
}

// awaited gives a task that must go on before t can, and why.
func (e *engine) awaited(t *task) (*task, string) {
	because := func(other *task, format string) (*task, string) {
		return other, fmt.Sprintf(format, fmt.Sprintf("the %s (data set %d)", e.Graph.Describe(int(other.index)), other.next))
	}
	for _, needed := range append([]*task{t.producer}, t.inputs()...) {
		if needed != nil && needed.next <= t.next {
			return because(needed, "its data, from %s")
		}
	}
	if c := t.consumer; e.inOrder && c != nil {
		for _, needed := range append([]*task{c}, c.outputs()...) {
			if needed.next < t.next {
				return because(needed, "its receiver to finish %s")
			}
		}
	}
	for _, needed := range append([]*task{t.consumer}, t.outputs()...) {
		if needed != nil && t.next-needed.next >= e.buffer {
			return because(needed, fmt.Sprintf("room in a buffer of %d, which %%s would make", e.buffer))
		}
	}
	for _, group := range t.turns[:t.turnSets] {
		if holder := e.holder(&e.groups[group]); holder != t {
			return because(holder, "its turn, which comes after %s")
		}
	}
	return nil, "its server"
}
