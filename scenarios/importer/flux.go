package importer

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scenarios/internal/tree"
)

var (
	fluxProperty = regexp.MustCompile(`\$\{([\w.-]+)\}`)
	fluxKeys     = []string{"name", "config", "components", "spouts", "bolts", "streams", "includes", "topologySource", "workerHooks"}
	// The types that divide a stream about evenly; ALL and GLOBAL do not.
	fluxShuffles = []string{"SHUFFLE", "LOCAL_OR_SHUFFLE", "FIELDS", "NONE", "DIRECT", "CUSTOM"}
)

func isFlux(content string) bool {
	for line := range strings.Lines(content) {
		key, _, found := strings.Cut(line, ":")
		if found && slices.Contains([]string{"spouts", "bolts", "includes", "topologySource"}, strings.Trim(key, ` "'`)) {
			return true
		}
	}
	return false
}

// fluxFile is the main file of a Storm Flux topology, or one that it includes.
type fluxFile struct {
	name     string
	root     *tree.Node
	override bool
}

func readFlux(t *topology, content string, o Options) {
	t.origin, t.stream = "a Storm Flux topology", true
	main := fluxFile{name: t.file, root: parseFlux(t, content)}
	files, missing := fluxIncludes(t, main, o.ReadFile)
	for _, f := range files {
		t.file = f.name
		if t.title == "" || f.override {
			t.title = cmp.Or(t.textAt(f.root, "name"), t.title)
		}
		if t.checkpointInterval.value == 0 || f.override {
			readFluxInterval(t, f.root)
		}
		addFluxComponents(t, f)
	}
	t.file = main.name
	switch {
	case len(t.services) == 0 && main.root.Get("topologySource").Stated():
		t.fail(main.root.Get("topologySource").Line, "a topologySource builds its graph in Java, so the file holds none; list the services in a table instead")
	case len(t.services) == 0 && missing != nil:
		t.fail(0, "the file has no spouts or bolts, and these includes were not found beside it: %s", text.List(missing))
	}
	t.warnOf(missing, "includes that were not found are left out, with any components and streams in them: %s")
	for _, f := range files {
		t.file = f.name
		for _, stream := range t.itemsAt(f.root, "streams") {
			addFluxStream(t, stream)
		}
	}
	t.file = main.name
	var unfed []string
	for _, s := range t.services {
		if s.unfed = s.unfed && len(s.in) == 0; s.unfed {
			unfed = append(unfed, s.id)
		}
	}
	t.warnOf(unfed, "bolts that no stream feeds get no records: %s")
}

// parseFlux turns ${property} into $(property): Flux fills them in before it parses, so YAML need not allow their braces.
func parseFlux(t *topology, content string) *tree.Node {
	root := t.parse(fluxProperty.ReplaceAllString(content, "$$($1)"))
	t.checkFluxKeys(root, fluxKeys)
	return root
}

// checkFluxKeys refuses what looks like a slip for a key that matters, as Flux itself would.
func (t *topology) checkFluxKeys(n *tree.Node, known []string) {
	for _, item := range n.Items {
		if near, found := text.Nearest(item.Key, known); found && near != item.Key && n.Get(near) == nil {
			t.fail(item.Line, "%s", text.Unknown("key", item.Key, known))
		}
	}
}

func isFluxProperty(n *tree.Node) bool { return n != nil && strings.Contains(n.Text, "$(") }

// fluxIncludes gives the main file and those that it includes, one level deep as
// in Flux. A classpath resource is looked for beside the main file.
func fluxIncludes(t *topology, main fluxFile, readFile func(string) ([]byte, error)) (files []fluxFile, missing []string) {
	const mostIncludes = 100
	files = []fluxFile{main}
	for i, include := range t.itemsAt(main.root, "includes") {
		if i == mostIncludes {
			t.fail(include.Line, "the file is past the limit of %d includes", mostIncludes)
		}
		path, folder := t.required(include, "file", tree.Scalar).Text, filepath.Dir(main.name)
		places := []string{filepath.Join(folder, path), filepath.Join(folder, filepath.Base(path))}
		if !strings.EqualFold(t.textAt(include, "resource"), "true") {
			places = slices.Insert(places, 1, path)
		}
		override := strings.EqualFold(t.textAt(include, "override"), "true")
		found := readFile != nil && t.err == nil && slices.ContainsFunc(places, func(place string) bool {
			raw, err := readFile(place)
			if err == nil && len(raw) > 0 {
				t.file = place
				files = append(files, fluxFile{place, parseFlux(t, t.decode(raw)), override})
				t.file = main.name
			}
			return err == nil
		})
		if !found {
			missing = append(missing, text.Shorten(path, 200))
		}
	}
	return files, missing
}

func readFluxInterval(t *topology, root *tree.Node) {
	const key = "topology.state.checkpoint.interval.ms"
	if config := root.Get("config"); config.Get(key).Stated() && !isFluxProperty(config.Get(key)) {
		t.checkpointInterval.value = *t.amountAt(config, key) / 1000
	}
}

func addFluxComponents(t *topology, f fluxFile) {
	own := map[string]bool{}
	for _, kind := range []string{"spouts", "bolts"} {
		for _, component := range t.itemsAt(f.root, kind) {
			t.checkFluxKeys(component, []string{"id", "parallelism"})
			id := t.required(component, "id", tree.Scalar).Text
			s := t.byID[id]
			if s == nil || own[id] {
				s = t.add(id, "", component.Line)
			} else if !f.override {
				continue
			}
			own[id], s.unfed, s.numbers[parallelism] = true, kind == "bolts", nil
			if !isFluxProperty(component.Get("parallelism")) {
				s.numbers[parallelism] = cmp.Or(t.parallelismAt(component), new(1.0)) // Flux's default
			}
		}
	}
}

func addFluxStream(t *topology, stream *tree.Node) {
	from, to := t.required(stream, "from", tree.Scalar), t.required(stream, "to", tree.Scalar)
	if from.Text == "__system" {
		t.warn("the stream from __system to %s carries only ticks, and is left out", quoted(to.Text))
		return
	}
	kind := t.required(t.required(stream, "grouping", tree.Map), "type", tree.Scalar)
	grouping := model.Shuffle
	switch name := strings.ToUpper(strings.TrimSpace(kind.Text)); {
	case name == "ALL":
		grouping = model.Broadcast
	case name == "GLOBAL":
		grouping = model.Global
	case name == "DIRECT" || name == "CUSTOM" || isFluxProperty(kind):
		t.warn("the grouping %s from %s to %s is taken for a shuffle", quoted(kind.Text), quoted(from.Text), quoted(to.Text))
	case !slices.Contains(fluxShuffles, name):
		t.fail(kind.Line, "%s", text.Unknown("grouping", kind.Text, append([]string{"ALL", "GLOBAL"}, fluxShuffles...)))
	}
	t.link(t.find(from.Text, from.Line), t.find(to.Text, to.Line), grouping, stream.Line)
}
