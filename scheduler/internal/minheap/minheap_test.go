package minheap

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPopGivesTheLeastKeyThenTheLowestItem(t *testing.T) {
	const seed, items = 1, 1000
	random := rand.New(rand.NewPCG(seed, 0))
	var heap Heap[int]
	var held []int // key × items + item
	for _, item := range random.Perm(items) {
		key := random.IntN(10)
		heap.Push(float64(key), item)
		held = append(held, key*items+item)
		slices.Sort(held)
		for ; len(held) > 0 && random.IntN(3) == 0; held = held[1:] {
			if got, want := heap.Pop(), held[0]%items; got != want {
				t.Fatalf("seed %d: popped %d, want %d", seed, got, want)
			}
		}
	}
}
