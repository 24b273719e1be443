package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/scenarios/internal/tree"
)

var wfVersions = []string{"1.2", "1.3", "1.4", "1.5"}

// wfTask is a task of a WfCommons workflow, with its files by name.
type wfTask struct {
	*service
	node          *tree.Node
	reads, writes wfFiles
}

type wfFiles struct {
	names []string // in the file's order, so that sums repeat
	sizes map[string]float64
}

func (f *wfFiles) add(name string, size float64) {
	if f.sizes == nil {
		f.sizes = map[string]float64{}
	}
	if _, known := f.sizes[name]; !known {
		f.names, f.sizes[name] = append(f.names, name), size
	}
}

// sizeIn sums the files that other has too.
func (f wfFiles) sizeIn(other wfFiles) *float64 {
	total, fewer := 0.0, f.names
	if len(other.names) < len(fewer) {
		fewer = other.names
	}
	for _, name := range fewer {
		if _, shared := other.sizes[name]; shared {
			total += f.sizes[name]
		}
	}
	return &total
}

func readWfFormat(t *topology, content string, _ Options) {
	root := t.parse(content)
	version, workflow := t.required(root, "schemaVersion", tree.Scalar), t.required(root, "workflow", tree.Map)
	if !slices.Contains(wfVersions, strings.TrimSpace(version.Text)) {
		t.fail(version.Line, "%s", text.Unknown("schemaVersion", version.Text, wfVersions))
	}
	t.origin, t.title, t.units = "a WfFormat workflow", t.textAt(root, "name"), seconds
	var tasks []*wfTask
	switch strings.TrimSpace(version.Text) {
	case "1.2":
		tasks = readWfFlatTasks(t, t.required(workflow, "jobs", tree.List).Items)
	case "1.3", "1.4":
		tasks = readWfFlatTasks(t, t.required(workflow, "tasks", tree.List).Items)
	default:
		tasks = readWfSpecification(t, workflow)
	}
	linkWfTasks(t, tasks)
	hasFiles := slices.ContainsFunc(tasks, func(task *wfTask) bool { return task.reads.names != nil || task.writes.names != nil })
	if hasFiles && t.err == nil {
		sizeWfTransfers(t, tasks)
		if version.Text < "1.4" {
			t.warn("file sizes are read as bytes, as WfCommons' own migration reads them, though early schemas say kB")
		}
	}
}

func readWfFlatTasks(t *topology, nodes []*tree.Node) []*wfTask {
	uses := map[string]int{}
	for _, node := range nodes {
		uses[t.textAt(node, "name")]++
	}
	var tasks []*wfTask
	for _, node := range nodes {
		name := t.required(node, "name", tree.Scalar).Text
		id := name // links hold names, unless those repeat
		if uses[name] > 1 {
			id = cmp.Or(t.textAt(node, "id"), name)
		}
		task := &wfTask{service: t.add(id, name, node.Line), node: node}
		task.numbers[work] = t.amountAt(node, "runtimeInSeconds", "runtime")
		for _, file := range t.itemsAt(node, "files") {
			path, size := t.textAt(file, "path")+t.required(file, "name", tree.Scalar).Text, wfSize(t, file)
			switch link := t.required(file, "link", tree.Scalar); strings.ToLower(link.Text) {
			case "input":
				task.reads.add(path, size)
			case "output":
				task.writes.add(path, size)
			default:
				t.fail(link.Line, "%s", text.Unknown("link", link.Text, []string{"input", "output"}))
			}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func readWfSpecification(t *topology, workflow *tree.Node) []*wfTask {
	specification := t.required(workflow, "specification", tree.Map)
	var all wfFiles
	for _, file := range t.itemsAt(specification, "files") {
		all.add(t.required(file, "id", tree.Scalar).Text, wfSize(t, file))
	}
	filesAt := func(node *tree.Node, key string) (files wfFiles) {
		for _, id := range t.itemsAt(node, key) {
			size, known := all.sizes[id.Text]
			if !known && t.err == nil {
				t.fail(id.Line, "%s", text.Unknown("file", id.Text, all.names))
			}
			files.add(id.Text, size)
		}
		return files
	}
	var tasks []*wfTask
	for _, node := range t.required(specification, "tasks", tree.List).Items {
		s := t.add(t.required(node, "id", tree.Scalar).Text, t.textAt(node, "name"), node.Line)
		s.name = s.id
		tasks = append(tasks, &wfTask{s, node, filesAt(node, "inputFiles"), filesAt(node, "outputFiles")})
	}
	for _, run := range t.itemsAt(t.field(workflow, "execution", tree.Map), "tasks") {
		t.find(t.required(run, "id", tree.Scalar).Text, run.Line).numbers[work] = t.amountAt(run, "runtimeInSeconds")
	}
	return tasks
}

func wfSize(t *topology, file *tree.Node) float64 {
	size := t.amountAt(file, "sizeInBytes", "size")
	if size == nil {
		t.fail(file.Line, "a file has no size")
	}
	return valueOr(size, 0)
}

// linkWfTasks takes an edge from either end, since children may be absent.
func linkWfTasks(t *topology, tasks []*wfTask) {
	byOwnID := map[string]*service{}
	for _, task := range tasks {
		byOwnID[t.textAt(task.node, "id")] = task.service
	}
	for _, task := range tasks {
		for _, key := range []string{"parents", "children"} {
			for _, name := range t.itemsAt(task.node, key) {
				from, to := cmp.Or(t.byID[name.Text], byOwnID[name.Text]), task.service
				if from == nil || name.Text == "" {
					from = t.find(name.Text, name.Line)
				}
				if key == "children" {
					from, to = to, from
				}
				t.link(from, to, "", name.Line)
			}
		}
	}
}

func sizeWfTransfers(t *topology, tasks []*wfTask) {
	taskOf := make(map[*service]*wfTask, len(tasks))
	var written wfFiles
	for _, task := range tasks {
		taskOf[task.service] = task
		for _, name := range task.writes.names {
			written.add(name, 0)
		}
	}
	var readsOutside []string
	for _, task := range tasks {
		for _, e := range task.out {
			e.size = task.writes.sizeIn(taskOf[e.to].reads)
		}
		all := task.reads.sizeIn(task.reads)
		if len(task.in) == 0 {
			task.numbers[inputSize] = all
		} else if *all > *task.reads.sizeIn(written) {
			readsOutside = append(readsOutside, text.Shorten(task.id, 80))
		}
		if len(task.out) == 0 {
			task.numbers[outputSize] = task.writes.sizeIn(task.writes)
		}
	}
	t.warnOf(readsOutside, "only entries receive from outside, so files that no task writes are left out for %s")
}
