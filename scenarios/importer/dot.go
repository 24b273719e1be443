package importer

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/streamsim/streamsim/internal/limits"
	"github.com/streamsim/streamsim/internal/text"
)

var (
	dotHeader = regexp.MustCompile(`(?i)^(\s|//.*\n|#.*\n|/\*(?s:.*?)\*/)*(strict\s+)?(di)?graph\b[^{,;]*\{`)
	dotFault  = regexp.MustCompile(`^(\d+):\d+: error: ((?s).*)`)
	dotString = regexp.MustCompile(`"(\\(?s:.)|[^"\\])*"`)
	// Comments and strings are matched too, so that nothing inside them is mended.
	dotMendable = regexp.MustCompile(`//.*|(?m:^#.*)|/\*(?s:.*?)\*/|` + dotString.String() + `(\s*\+\s*` + dotString.String() + `)*|=[ \t]*-?[\d.]+[eE][-+]?\d+\b`)
	dotEscapes  = strings.NewReplacer(`\n`, "\n", `\l`, "\n", `\r`, "\n")
)

// dotAttributes are those that matter here, as written.
type dotAttributes struct {
	size, label string
	weight      string // Weight, as task graphs write it
	anyWeight   string // in any case; on an edge, Graphviz's own weight only guides the layout
}

func (a dotAttributes) with(list []*ast.Attr) dotAttributes {
	for _, attribute := range list {
		key, value := dotText(attribute.Key), dotText(attribute.Val)
		switch strings.ToLower(key) {
		case "size":
			a.size = value
		case "label":
			a.label = value
		case "weight":
			if a.anyWeight = value; key != "weight" {
				a.weight = value
			}
		}
	}
	return a
}

// dotScope is what surrounds a statement.
type dotScope struct {
	node, edge dotAttributes // defaults
	subgraphs  []*dotSubgraph
}

type dotSubgraph struct {
	members []*service
	has     map[*service]bool
}

// dotReader walks the syntax tree itself, since gonum's decoder drops some edges to subgraphs.
type dotReader struct {
	*topology
	content   string
	strict    bool // a repeated edge is the same edge
	nodes     map[*service]dotAttributes
	arcs      map[*edge][]dotAttributes
	arcCount  int
	subgraphs map[string]*dotSubgraph
}

func readDOT(t *topology, content string, _ Options) {
	t.origin = "a Graphviz DOT graph"
	file, err := dot.ParseString(dotMendable.ReplaceAllStringFunc(content, mendDOT) + "\n")
	switch {
	case err != nil:
		line, cause := 0, err.Error()
		if parts := dotFault.FindStringSubmatch(cause); parts != nil {
			line, _ = strconv.Atoi(parts[1])
			cause = parts[2]
		}
		t.fail(line, "not valid DOT: %s", text.Shorten(cause, 200))
	case len(file.Graphs) != 1:
		t.fail(0, "the file holds %d graphs; import takes one", len(file.Graphs))
	case !file.Graphs[0].Directed:
		t.fail(0, "the graph is undirected; data flows only in a digraph, with edges such as a -> b")
	default:
		graph := file.Graphs[0]
		t.title = dotText(graph.ID)
		d := dotReader{
			topology: t, content: content, strict: graph.Strict,
			nodes: map[*service]dotAttributes{}, arcs: map[*edge][]dotAttributes{}, subgraphs: map[string]*dotSubgraph{},
		}
		d.walk(graph.Stmts, dotScope{})
		d.chooseUnits()
		d.readNodes()
		d.readEdges()
	}
}

// mendDOT rewrites two forms that the parser refuses: size=2e9 without quotes, and "a" + "b".
func mendDOT(found string) string {
	switch {
	case found[0] == '=':
		return `="` + strings.TrimSpace(found[1:]) + `"`
	case found[0] == '"' && strings.Count(found, `"`) > 2:
		var joined strings.Builder
		for _, part := range dotString.FindAllString(found, -1) {
			joined.WriteString(part[1 : len(part)-1])
		}
		return `"` + joined.String() + `"` + strings.Repeat("\n", strings.Count(found, "\n")-strings.Count(joined.String(), "\n"))
	}
	return found
}

func (d *dotReader) walk(statements []ast.Stmt, scope dotScope) {
	if len(scope.subgraphs) > limits.Nesting {
		d.fail(0, "subgraphs are nested past the limit of %d levels", limits.Nesting)
	}
	for _, statement := range statements {
		if d.err != nil {
			return
		}
		switch s := statement.(type) {
		case *ast.NodeStmt:
			node := d.node(s.Node, scope)
			d.nodes[node] = d.nodes[node].with(s.Attrs)
		case *ast.Subgraph:
			d.vertex(s, scope)
		case *ast.EdgeStmt:
			tails, attributes := d.vertex(s.From, scope), scope.edge.with(s.Attrs)
			for next := s.To; next != nil; next = next.To {
				heads := d.vertex(next.Vertex, scope)
				d.join(tails, heads, attributes)
				tails = heads
			}
		case *ast.AttrStmt:
			switch s.Kind {
			case ast.NodeKind:
				scope.node = scope.node.with(s.Attrs)
			case ast.EdgeKind:
				scope.edge = scope.edge.with(s.Attrs)
			case ast.GraphKind: // its size is that of the drawing
			}
		}
	}
}

// node declares a node where it is first mentioned.
func (d *dotReader) node(n *ast.Node, scope dotScope) *service {
	s := d.byID[dotText(n.ID)]
	if s == nil {
		s = d.add(dotText(n.ID), "", 0)
		d.nodes[s] = scope.node
	}
	for _, subgraph := range scope.subgraphs {
		if !subgraph.has[s] {
			subgraph.has[s], subgraph.members = true, append(subgraph.members, s)
		}
	}
	return s
}

// vertex gives the nodes at one end of an edge.
func (d *dotReader) vertex(v ast.Vertex, scope dotScope) []*service {
	written, isSubgraph := v.(*ast.Subgraph)
	if !isSubgraph {
		return []*service{d.node(v.(*ast.Node), scope)}
	}
	id := dotText(written.ID)
	if id == "" || d.subgraphs[id] == nil { // a named subgraph may be opened again
		d.subgraphs[id] = &dotSubgraph{has: map[*service]bool{}}
	}
	subgraph := d.subgraphs[id]
	scope.subgraphs = append(scope.subgraphs, subgraph)
	d.walk(written.Stmts, scope)
	return subgraph.members
}

func (d *dotReader) join(tails, heads []*service, a dotAttributes) {
	if d.arcCount += len(tails) * len(heads); d.arcCount > limits.Edges {
		d.fail(0, "the file is past the limit of %d edges", limits.Edges)
	}
	if d.err != nil || len(heads) == 0 {
		return
	}
	for _, tail := range tails {
		for _, head := range heads {
			e := d.link(tail, head, "", 0)
			if old := d.arcs[e]; d.strict && old != nil {
				old[0] = dotAttributes{size: cmp.Or(a.size, old[0].size), weight: cmp.Or(a.weight, old[0].weight), anyWeight: cmp.Or(a.anyWeight, old[0].anyWeight)}
			} else {
				d.arcs[e] = append(old, a)
			}
		}
	}
}

// chooseUnits tells daggen and SimGrid files, with size, from those with Weight.
func (d *dotReader) chooseUnits() {
	var sized, weighted bool
	for _, a := range d.nodes {
		sized, weighted = sized || a.size != "", weighted || a.anyWeight != ""
	}
	for _, arcs := range d.arcs {
		for _, a := range arcs {
			sized, weighted = sized || a.size != "", weighted || a.weight != ""
		}
	}
	switch {
	case sized && weighted:
		d.fail(0, "the graph has both size (flops and bytes) and Weight (times); keep one of them")
	case sized:
		d.units = flops
	case weighted:
		d.units = weights
	}
}

func (d *dotReader) readNodes() {
	for _, s := range d.services {
		a := d.nodes[s]
		s.name = s.id
		if label := strings.TrimSpace(dotEscapes.Replace(strings.ReplaceAll(a.label, `\N`, s.id))); label != "" {
			s.label = label
		}
		if written := cmp.Or(a.size, a.anyWeight); written != "" {
			s.numbers[work] = d.number(written, "the work of "+quoted(s.id))
		}
		// These task graphs exchange nothing with the outside.
		if d.units != openUnits && len(s.in) == 0 {
			s.numbers[inputSize] = new(0.0)
		}
		if d.units != openUnits && len(s.out) == 0 {
			s.numbers[outputSize] = new(0.0)
		}
	}
}

func (d *dotReader) readEdges() {
	for _, e := range d.edges {
		for _, a := range d.arcs[e] {
			written := a.anyWeight
			if d.units == flops {
				// To SimGrid, an edge with no size, or a negative one, is a plain dependency.
				if size, err := strconv.ParseFloat(a.size, 64); a.size == "" || err == nil && size < 0 {
					a.size = "0"
				}
				written = a.size
			}
			if written != "" && d.units != openUnits {
				e.size = new(valueOr(e.size, 0) + *d.number(written, "the size of "+quoted(e.from.id)+" -> "+quoted(e.to.id)))
			}
		}
	}
}

// number finds the line of a bad value by its text, as the syntax tree keeps no lines.
func (d *dotReader) number(written, what string) *float64 {
	if d.err != nil {
		return new(0.0)
	}
	x := d.amount(written, what, 0)
	if d.err != nil {
		attribute, err := regexp.Compile(`(?i:size|weight)"?\s*=\s*"?` + regexp.QuoteMeta(written))
		if err == nil && attribute.MatchString(d.content) {
			d.err = nil
			d.amount(written, what, 1+strings.Count(d.content[:attribute.FindStringIndex(d.content)[0]], "\n"))
		}
	}
	return x
}

// dotText removes the quotes of an identifier, so that "a" and a are one node.
func dotText(id string) string {
	switch {
	case len(id) >= 2 && id[0] == '"':
		return strings.ReplaceAll(id[1:len(id)-1], `\"`, `"`)
	case len(id) >= 2 && id[0] == '<':
		return id[1 : len(id)-1]
	}
	return id
}
