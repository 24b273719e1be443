package cyclic

import "slices"

// step is a node of a cycle and the number of the arc by which the cycle leaves it.
type step struct{ node, arc int32 }

// cycle is a closed path in a network.
type cycle struct {
	steps         []step
	length        float64 // of its nodes, without the finish
	periods       int     // the sum of its heights
	crossesFinish bool
}

func (c cycle) clone() cycle {
	c.steps = slices.Clone(c.steps)
	return c
}

const (
	outOfTree = 0
	detached  = -1 // its time is known to be out of date
)

// pathTree holds the longest paths found so far, as a list in preorder.
type pathTree struct {
	nodes          []treeNode // the last is the root
	queue, pending []int32
	touched        []int32
	found          cycle
}

type treeNode struct {
	next, previous int32
	depth          int32
	parent         step
	queued         bool
}

func newPathTree(nodes int) pathTree {
	return pathTree{nodes: make([]treeNode, nodes+1)}
}

func (t *pathTree) reset() (root int32) {
	for _, v := range t.touched {
		t.nodes[v].depth, t.nodes[v].queued = outOfTree, false
	}
	t.touched, t.pending = t.touched[:0], t.pending[:0]
	root = int32(len(t.nodes) - 1)
	t.nodes[root].next, t.nodes[root].previous = root, root
	return root
}

// attach makes v a leaf under the parent, and queues it.
func (t *pathTree) attach(v int32, parent step) {
	above, node := &t.nodes[parent.node], &t.nodes[v]
	if node.depth == outOfTree {
		t.touched = append(t.touched, v)
	}
	node.depth, node.parent = above.depth+1, parent
	node.next, node.previous = above.next, parent.node
	t.nodes[above.next].previous = v
	above.next = v
	if !node.queued {
		node.queued = true
		t.pending = append(t.pending, v)
	}
}

// detach takes v and all below it out of the tree. It is false if u is among them.
func (t *pathTree) detach(v, u int32) bool {
	node := &t.nodes[v]
	after := node.next
	for ; t.nodes[after].depth > node.depth; after = t.nodes[after].next {
		if after == u {
			return false
		}
		t.nodes[after].depth = detached
	}
	t.nodes[node.previous].next, t.nodes[after].previous = after, node.previous
	return true
}

// relax delays nodes until every arc holds, given that only arcs out of the
// suspects may not. It is false if it finds a cycle that is too long, or runs out of
// budget. This is Bellman and Ford's method with Tarjan's subtree disassembly.
func (n *network) relax(suspects []int32, tolerance float64) bool {
	t := &n.tree
	root := t.reset()
	for _, v := range suspects {
		t.attach(v, step{node: root})
	}
	for len(t.pending) > 0 {
		t.queue, t.pending = t.pending, t.queue[:0]
		steps := 0
		for _, u := range t.queue {
			t.nodes[u].queued = false
			steps += 2 + len(n.out[u])
			if t.nodes[u].depth != detached && !n.scan(u, tolerance) {
				n.budget.spend(steps + len(t.queue))
				return false
			}
		}
		if n.budget.spend(steps); n.budget.spent() {
			return false
		}
	}
	return true
}

func (n *network) scan(u int32, tolerance float64) bool {
	const lastDigits = 0x1p-51
	t := &n.tree
	end := n.time[u] + n.length[u]
	tolerance += n.time[u] * lastDigits
	for i, a := range n.out[u] {
		earliest := end - float64(float64(a.height)*n.period) // the conversion forbids fusing, which differs between machines
		delay := earliest - n.time[a.to]
		if delay < 0 || delay <= tolerance && t.nodes[a.to].depth != detached {
			continue
		}
		if t.nodes[a.to].depth > 0 && !t.detach(a.to, u) {
			n.trace(a.to, step{u, int32(i)})
			return false
		}
		n.time[a.to] = earliest
		t.attach(a.to, step{u, int32(i)})
	}
	return true
}

// trace records the cycle made of the tree's path down from top and the last step.
func (n *network) trace(top int32, last step) {
	c := cycle{steps: n.tree.found.steps[:0]}
	for s := last; ; s = n.tree.nodes[s.node].parent {
		c.steps = append(c.steps, s)
		c.periods += int(n.out[s.node][s.arc].height)
		if s.node == n.finish {
			c.crossesFinish = true
		} else {
			c.length += n.length[s.node]
		}
		if s.node == top {
			break
		}
	}
	slices.Reverse(c.steps)
	n.tree.found = c
}
