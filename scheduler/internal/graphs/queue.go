package graphs

// queue is a binary heap of services that gives the least key first, and the
// lower number among equals. container/heap would allocate for every entry.
type queue []entry

type entry struct {
	key     float64
	service int
}

func (a entry) before(b entry) bool { return a.key < b.key || a.key == b.key && a.service < b.service }

func (q *queue) push(key float64, service int) {
	h := append(*q, entry{key, service})
	for i := len(h) - 1; i > 0 && h[i].before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
	*q = h
}

func (q *queue) pop() int {
	h := *q
	top, last := h[0].service, len(h)-1
	h[0], h = h[last], h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(h[i]) {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*q = h
	return top
}
