package sim

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueueBreaksTiesWhateverTheOrderOfPushes(t *testing.T) {
	want := []entry{{0, 9}, {3, 0}, {3, 1}, {3, 2}, {3, 1 << 63}, {4, 0}, {endOfTime, 0}}
	r := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var q queue
		for _, i := range r.Perm(len(want)) {
			q.push(want[i])
		}
		for _, next := range want {
			if got := q.pop(); got != next {
				t.Fatalf("popped %v, want %v", got, next)
			}
		}
		if q.first() != vacant {
			t.Fatalf("an empty queue offers %v", q.first())
		}
	}
}

func TestQueueAgreesWithASortedList(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 1))
	var q queue
	var list []entry
	for step := range 5000 {
		e := entry{r.Int64N(20), r.Uint64N(20)}
		switch choice := r.IntN(4); {
		case len(list) == 0 || choice < 2 && step < 1000:
			q.push(e)
			list = append(list, e)
		case choice == 2:
			q.replaceFirst(e)
			list[0] = e
		default:
			q.pop()
			list = list[1:]
		}
		slices.SortFunc(list, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.tie, b.tie)) })
		if len(list) > 0 && q.first() != list[0] {
			t.Fatalf("step %d: first is %v, want %v", step, q.first(), list[0])
		}
	}
}

func TestTimersGiveTheEarliest(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 1))
	for _, count := range []int{1, 2, 3, 8, 37} {
		tree, times := newTimers(count), slices.Repeat([]ticks{never}, count)
		for range 500 {
			id := r.IntN(count)
			times[id] = []ticks{r.Int64N(10), r.Int64N(endOfTime), never}[r.IntN(3)]
			tree.set(int32(id), times[id])
			if first := tree.first(); first.at != slices.Min(times) || first.at != never && times[first.id] != first.at {
				t.Fatalf("first is %v of %v", first, times)
			}
		}
	}
}

func TestALargeAgendaGivesEventsInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 1))
	for _, span := range []ticks{3, 1000, 1 << 50} {
		a, want := newAgenda(largeGraph), queue{}
		var now ticks
		for step := 0; step < 5000 || want.size > 0; step++ {
			for range r.IntN(4) * int(bit(step < 5000)) {
				e := entry{now + 1 + r.Int64N(span), r.Uint64N(100)}
				if want.push(e); e.key > a.horizon {
					a.postpone(e)
				} else {
					a.push(e)
				}
			}
			if a.size == 0 {
				a.refill()
			}
			if want.size == 0 {
				continue
			}
			got, next := a.pop(), want.pop()
			if now = next.key; got != next {
				t.Fatalf("span %d, step %d: got %v, want %v", span, step, got, next)
			}
		}
	}
}
