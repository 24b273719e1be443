package plots

import (
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/plots/internal/chart"
	"github.com/streamsim/streamsim/plots/internal/page"
)

// Past these sizes a drawing of the whole graph shows nothing, so the bottleneck's surroundings are drawn.
const (
	mostNodes      = 600
	mostEdges      = 3000
	nearbyServices = 30
)

// graphView is the part of a graph that is drawn, with the instances of a parallel service as one node.
type graphView struct {
	Nodes    []nodeView `json:"nodes"` // along the flow of data
	Edges    [][2]int   `json:"edges"`
	Services int        `json:"services"` // in the whole graph, counted as nodes are
}

type nodeView struct {
	Name       string  `json:"name"`
	Instances  int     `json:"instances"`
	Time       float64 `json:"time"` // of one instance's computation
	Bottleneck bool    `json:"bottleneck,omitempty"`
	Backup     bool    `json:"backup,omitempty"`
}

func viewGraph(g *model.Graph, recovery faults.Recovery, bottleneck []string) (*graphView, error) {
	analysis, err := faults.NewAnalysis(g, recovery, 0)
	if err != nil {
		return nil, err
	}
	marked := servicesNamed(g, bottleneck)
	view := collapse(analysis, flowOrder(g), marked)
	whole := len(view.Nodes)
	if whole > mostNodes || len(view.Edges) > mostEdges {
		view = collapse(analysis, around(g, marked, nearbyServices), marked)
	}
	view.Services = whole
	return view, nil
}

func collapse(a *faults.Analysis, services, bottleneck []int) *graphView {
	g, view := a.Graph(), &graphView{}
	byName, nodeOf := map[string]int{}, make(map[int]int, len(services))
	for _, s := range services {
		stated := g.Stated(s)
		node, seen := byName[stated.Name]
		if !seen {
			node, byName[stated.Name] = len(view.Nodes), len(view.Nodes)
			view.Nodes = append(view.Nodes, nodeView{Name: stated.Name, Instances: max(1, stated.Parallelism), Time: g.Ops()[s].Time})
		}
		nodeOf[s] = node
		view.Nodes[node].Backup = view.Nodes[node].Backup || a.IsBackup(s)
	}
	for _, s := range bottleneck {
		if node, shown := nodeOf[s]; shown {
			view.Nodes[node].Bottleneck = true
		}
	}
	joined := map[[2]int]bool{}
	for _, s := range services {
		for _, op := range g.Out(s) {
			to, shown := nodeOf[g.Ops()[op].To]
			if edge := [2]int{nodeOf[s], to}; shown && !joined[edge] {
				joined[edge] = true
				view.Edges = append(view.Edges, edge)
			}
		}
	}
	return view
}

// servicesNamed skips names that the graph lacks.
func servicesNamed(g *model.Graph, names []string) []int {
	var services []int
	for _, name := range names {
		if found, err := g.Find(name); err == nil {
			services = append(services, found...)
		}
	}
	return services
}

// around gives at most count services, the nearest to the given ones, along the flow of data.
func around(g *model.Graph, focus []int, count int) []int {
	chosen := make([]bool, g.Len())
	var queue []int
	choose := func(s int) {
		if s != model.Outside && !chosen[s] && count > 0 {
			chosen[s], queue, count = true, append(queue, s), count-1
		}
	}
	for _, s := range focus {
		choose(s)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, op := range slices.Concat(g.In(queue[0]), g.Out(queue[0])) {
			choose(g.Ops()[op].From)
			choose(g.Ops()[op].To)
		}
	}
	order := flowOrder(g)
	for _, s := range order {
		choose(s)
	}
	return slices.DeleteFunc(order, func(s int) bool { return !chosen[s] })
}

// flowOrder keeps the user's order of services if it follows the flow of data.
func flowOrder(g *model.Graph) []int {
	order := slices.Clone(g.Order())
	if !slices.ContainsFunc(g.Ops(), func(op model.Op) bool { return op.To != model.Outside && op.From > op.To }) {
		slices.Sort(order)
	}
	return order
}

func (v *graphView) picture(style units.Style) page.Picture {
	network := chart.Network{Title: "Execution graph", Edges: v.Edges, DetailNote: "Under each name is its computation time for one data set."}
	if len(v.Nodes) < v.Services {
		network.Note = fmt.Sprintf("Only the %d services nearest the bottleneck are drawn, of %d.", len(v.Nodes), v.Services)
	}
	for _, n := range v.Nodes {
		detail := brief(style, n.Time)
		if n.Instances > 1 {
			detail = fmt.Sprintf("%d × %s", n.Instances, detail)
		}
		network.Nodes = append(network.Nodes, chart.Node{Name: n.Name, Detail: detail, Bottleneck: n.Bottleneck, Backup: n.Backup})
	}
	return page.Picture{Name: "graph", Figure: network, Caption: "The execution graph, with its bottleneck and backups."}
}
