package sim

import (
	"math"
	"math/bits"
)

// entry is an item of a queue. Equal keys go by tie, so the order in which
// entries were pushed never matters.
type entry struct {
	key int64 // at least 0
	tie uint64
}

// before gives all bits set if a goes first, and 0 otherwise. It has no branch,
// since a processor cannot predict the comparisons of a heap.
func (a entry) before(b entry) int64 {
	_, borrow := bits.Sub64(a.tie, b.tie, 0)
	difference, _ := bits.Sub64(uint64(a.key), uint64(b.key), borrow)
	return int64(difference) >> 63
}

// earlier gives the first of two entries, and all bits set if that is b.
func earlier(a, b entry) (entry, int64) {
	isB := b.before(a)
	return entry{a.key ^ (a.key^b.key)&isB, a.tie ^ (a.tie^b.tie)&uint64(isB)}, isB
}

var vacant = entry{never, math.MaxUint64}

const arity = 4

// queue is a min-heap. The slots past its size are vacant, so every parent has a
// full set of children. The zero value is empty.
type queue struct {
	slots []entry
	size  int
}

// first gives the least entry of a queue that has been pushed to, or vacant.
func (q *queue) first() entry { return q.slots[0] }

func (q *queue) push(e entry) {
	if len(q.slots) < q.size+arity {
		q.slots = append(q.slots, vacant, vacant, vacant, vacant)
	}
	q.size++
	q.rise(q.size-1, e)
}

func (q *queue) rise(hole int, e entry) {
	slots := q.slots
	for hole > 0 {
		parent := int(uint(hole-1) / arity)
		if e.before(slots[parent]) == 0 {
			break
		}
		slots[hole], hole = slots[parent], parent
	}
	slots[hole] = e
}

func (q *queue) pop() entry {
	q.size--
	least, last := q.slots[0], q.slots[q.size]
	q.slots[q.size] = vacant
	if q.size > 0 {
		q.replaceFirst(last)
	}
	return least
}

// replaceFirst sinks the hole to a leaf before it places e, which nearly always
// belongs near the leaves.
func (q *queue) replaceFirst(e entry) {
	slots, hole := q.slots, 0
	for child := 1; child < q.size; child = arity*hole + 1 {
		family := (*[arity]entry)(slots[child : child+arity])
		left, isSecond := earlier(family[0], family[1])
		right, isFourth := earlier(family[2], family[3])
		first, isRight := earlier(left, right)
		slots[hole], hole = first, child+int(-isSecond+(2-isFourth+isSecond)&isRight)
	}
	q.rise(hole, e)
}

// fifo holds the times of a sliding range of data sets.
type fifo struct {
	ring       []ticks // its length is a power of two
	first, end int64
}

func (f *fifo) at(n int64) *ticks { return &f.ring[n&int64(len(f.ring)-1)] }

func (f *fifo) push(t ticks) {
	if f.end-f.first == int64(len(f.ring)) {
		old := *f
		f.ring = make([]ticks, max(16, 2*len(old.ring)))
		for n := f.first; n < f.end; n++ {
			*f.at(n) = *old.at(n)
		}
	}
	*f.at(f.end) = t
	f.end++
}

func (f *fifo) pop() ticks {
	f.first++
	return *f.at(f.first - 1)
}
