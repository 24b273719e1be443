package scenarios

import (
	"github.com/streamsim/streamsim/scenarios/internal/keys"
	"github.com/streamsim/streamsim/scenarios/internal/tree"
)

func expandGenerate(c *keys.Checker, root *tree.Node) *tree.Node {
	if n := root.Get("generate"); n.Stated() {
		c.Add(n, "generate is not available yet")
		return nil
	}
	return root
}
