package importer

import (
	"errors"
	"regexp"
	"strings"

	"github.com/streamsim/streamsim/scenarios/internal/tree"
)

var openingComments = regexp.MustCompile(`^(\s*(//|#).*\n)+`)

// withoutOpeningComments blanks the notes that people put above JSON, and keeps the lines' numbers.
func withoutOpeningComments(content string) string {
	comments := openingComments.FindString(content)
	return strings.Repeat("\n", strings.Count(comments, "\n")) + content[len(comments):]
}

// parse reads YAML or JSON. After a fault it gives an empty map.
func (t *topology) parse(content string) *tree.Node {
	root, err := tree.Parse(withoutOpeningComments(content))
	if fault, located := errors.AsType[*tree.Error](err); located {
		t.fail(fault.Line, "%s", fault.Cause)
	} else if err != nil {
		t.fail(0, "%v", err)
	} else if root.Kind != tree.Map {
		t.fail(root.Line, "the file must hold a map of keys and values")
	} else {
		return root
	}
	return &tree.Node{Kind: tree.Map}
}

var kindNames = map[tree.Kind]string{tree.Scalar: "a single value", tree.List: "a list", tree.Map: "a map"}

// field gives the value under a key if it is of the given kind, and otherwise a null on its parent's line.
func (t *topology) field(n *tree.Node, key string, kind tree.Kind) *tree.Node {
	if value := n.Get(key); value.Stated() {
		if value.Kind == kind {
			return value
		}
		t.fail(value.Line, "%q must be %s", key, kindNames[kind])
	}
	return &tree.Node{Line: n.Line}
}

// required is field for a key that the format always has.
func (t *topology) required(n *tree.Node, key string, kind tree.Kind) *tree.Node {
	value := t.field(n, key, kind)
	if !value.Stated() {
		t.fail(n.Line, "%q is missing", key)
	}
	return value
}

func (t *topology) textAt(n *tree.Node, key string) string { return t.field(n, key, tree.Scalar).Text }

func (t *topology) itemsAt(n *tree.Node, key string) []*tree.Node {
	return t.field(n, key, tree.List).Items
}

// amountAt gives the number under the first of the keys that is there, or nil.
func (t *topology) amountAt(n *tree.Node, keys ...string) *float64 {
	for _, key := range keys {
		if value := t.field(n, key, tree.Scalar); value.Stated() {
			return t.amount(value.Text, key, value.Line)
		}
	}
	return nil
}

// parallelismAt gives nil where the engine was left to choose, which Flink writes as -1.
func (t *topology) parallelismAt(n *tree.Node) *float64 {
	value := t.field(n, "parallelism", tree.Scalar)
	if !value.Stated() || value.Text == "-1" {
		return nil
	}
	p := t.amount(value.Text, "parallelism", value.Line)
	t.checkParallelism(*p, value.Line)
	return p
}
