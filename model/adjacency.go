package model

// adjacency holds one list of numbers for each service, in a single array.
type adjacency struct {
	start []int
	items []int
}

// newAdjacency groups count pairs by owner, keeping their order. A pair with a
// negative owner is left out.
func newAdjacency(owners, count int, pair func(i int) (owner, item int)) adjacency {
	start := make([]int, owners+2)
	for i := range count {
		if owner, _ := pair(i); owner >= 0 {
			start[owner+2]++
		}
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	items := make([]int, start[owners+1])
	for i := range count {
		if owner, item := pair(i); owner >= 0 {
			items[start[owner+1]] = item
			start[owner+1]++
		}
	}
	return adjacency{start[:owners+1], items}
}

func (a adjacency) of(owner int) []int {
	return a.items[a.start[owner]:a.start[owner+1]:a.start[owner+1]]
}
