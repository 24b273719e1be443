package importer

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scenarios/internal/tree"
)

var (
	isFlinkJSON = jsonWithKey("nodes|vertices|jid")
	// SQL's EXPLAIN and `flink info` print the plan among other text.
	flinkEmbedded = regexp.MustCompile(`(?ms)^(?:== Physical Execution Plan ==|-+ Execution Plan -+)\s*^(\{[^\n]*\}[ \t]*$|\{.*?^\})`)
	flinkBranch   = regexp.MustCompile(`<br/>[\s:|]*[+:]- `)
)

func isFlink(content string) bool {
	return isFlinkJSON(content) || findFlinkPlan(content) != nil
}

func findFlinkPlan(content string) []int {
	if !strings.Contains(content, "Execution Plan") {
		return nil
	}
	return flinkEmbedded.FindStringSubmatchIndex(content)
}

// readFlink takes an execution plan, or the REST answer to /jobs/:id or /jobs/:id/plan.
func readFlink(t *topology, content string, _ Options) {
	t.origin, t.stream = "a Flink plan", true
	if at := findFlinkPlan(content); at != nil {
		content = strings.Repeat("\n", strings.Count(content[:at[2]], "\n")) + content[at[2]:at[3]]
	}
	root := t.parse(content)
	plan := root
	if root.Get("nodes") == nil {
		plan = t.required(root, "plan", tree.Map)
	}
	t.title = cmp.Or(t.textAt(root, "name"), t.textAt(plan, "name"))
	nodes, vertices := t.required(plan, "nodes", tree.List).Items, t.itemsAt(root, "vertices")
	for _, vertex := range vertices {
		s := t.add(t.required(vertex, "id", tree.Scalar).Text, t.textAt(vertex, "name"), vertex.Line)
		s.numbers[parallelism] = t.parallelismAt(vertex)
	}
	if len(vertices) == 0 {
		for _, node := range nodes {
			s := t.add(t.required(node, "id", tree.Scalar).Text, flinkLabel(t, node), node.Line)
			s.numbers[parallelism] = t.parallelismAt(node)
		}
	} else if len(vertices) != len(nodes) {
		t.fail(plan.Line, "the job has %d vertices, but its plan has %d nodes", len(vertices), len(nodes))
	}
	for _, node := range nodes {
		linkFlinkInputs(t, node)
	}
	if t.textAt(plan, "type") == "BATCH" {
		t.warn("this is a batch job; it is modelled as a steady stream at the job's mean rates")
	}
	if len(vertices) > 0 && t.err == nil {
		t.origin = "a Flink job's details"
		measureFlinkJob(t, root, vertices)
	}
	t.warn("upstream backup is kinder than Flink's own recovery, which rolls a whole connected region back to its last checkpoint: expect longer halts from Flink")
}

func flinkLabel(t *topology, node *tree.Node) string {
	description := strings.ReplaceAll(flinkBranch.ReplaceAllString(t.textAt(node, "description"), " -> "), "<br/>", " ")
	return cmp.Or(t.textAt(node, "type"), t.textAt(node, "operator"), strings.TrimSpace(html.UnescapeString(description)), t.textAt(node, "contents"))
}

func linkFlinkInputs(t *topology, node *tree.Node) {
	to := t.find(t.required(node, "id", tree.Scalar).Text, node.Line)
	for _, input := range slices.Concat(t.itemsAt(node, "predecessors"), t.itemsAt(node, "inputs")) {
		from := t.find(t.required(input, "id", tree.Scalar).Text, input.Line)
		t.link(from, to, flinkGrouping(t, t.textAt(input, "ship_strategy"), from, to), input.Line)
	}
	if node.Get("step_function").Stated() { // an iteration is one node that feeds itself
		t.link(to, to, model.Forward, node.Line)
	}
}

func flinkGrouping(t *topology, strategy string, from, to *service) model.Grouping {
	switch name := append(words(strategy), "")[0]; name {
	case "forward":
		return model.Forward
	case "broadcast":
		return model.Broadcast
	case "global":
		return model.Global
	case "rescale":
		if from.instances() == to.instances() {
			return model.Forward
		}
	case "hash", "rebalance", "shuffle":
	default:
		t.warn("the ship strategy %s from %s to %s is taken for a shuffle", quoted(strategy), quoted(from.label), quoted(to.label))
	}
	return model.Shuffle
}
