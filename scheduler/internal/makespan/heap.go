package makespan

type entry struct {
	key  float64
	item int32
}

// heap gives its entries by rising key.
type heap []entry

func (h *heap) push(key float64, item int32) {
	list := append(*h, entry{})
	i := len(list) - 1
	for ; i > 0 && list[(i-1)/2].key > key; i = (i - 1) / 2 {
		list[i] = list[(i-1)/2]
	}
	list[i], *h = entry{key, item}, list
}

func (h *heap) pop() entry {
	list := *h
	top, size := list[0], len(list)-1
	moved, i := list[size], 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && list[child+1].key < list[child].key {
			child++
		}
		if list[child].key >= moved.key {
			break
		}
		list[i], i = list[child], child
	}
	list[i], *h = moved, list[:size]
	return top
}
