package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/model"
)

var (
	kafkaHeader  = regexp.MustCompile(`(?m)^\s*Sub-topology: *\d+`)
	kafkaHeading = regexp.MustCompile(`^((Topologies|Sub-topologies|Global Stores):|none|Topology: .*|Sub-topology: *\d+.*)?$`)
	kafkaNode    = regexp.MustCompile(`^(Source|Processor|Sink): *(.+?) *\((topics|topic|stores|extractor class): *(.*)\)$`)
	kafkaArrow   = regexp.MustCompile(`(^|\s)(-->|<--)(\s|$)`)
	kafkaList    = regexp.MustCompile(`^\[[\w., -]*\]$`)
)

func isKafkaStreams(content string) bool {
	return strings.Contains(content, "Sub-topology:") && kafkaHeader.MatchString(content)
}

// kafkaReader reads the text of Topology.describe(), in its old and new layout.
type kafkaReader struct {
	*topology
	current  *service
	arrows   []kafkaLink
	sources  []kafkaEnd
	sinks    []kafkaEnd
	fed      []*service // processors and sinks
	stores   map[string]int
	patterns int
	shared   []string // stores that several processors use
}

type kafkaLink struct {
	from, to string
	line     int
}

type kafkaEnd struct {
	*service
	topics string // as written
}

func readKafkaStreams(t *topology, content string, _ Options) {
	t.origin, t.stream = "a Kafka Streams topology", true
	k := kafkaReader{topology: t, stores: map[string]int{}}
	begun, number := false, 0
	for line := range strings.Lines(content) {
		number++
		// A logger may have written before the description.
		if begun = begun || kafkaHeader.MatchString(line); begun && t.err == nil {
			k.readLine(strings.Join(strings.Fields(line), " "), number)
		}
	}
	if !begun {
		t.fail(0, `no line begins with "Sub-topology:", as in the text of Topology.describe()`)
	}
	for _, arrow := range k.arrows {
		from, to := t.find(arrow.from, arrow.line), t.find(arrow.to, arrow.line)
		if t.byEnds[[2]*service{from, to}] == nil { // each edge is listed at both ends
			t.link(from, to, model.Forward, arrow.line)
		}
	}
	for _, s := range k.fed {
		if len(s.in) == 0 {
			t.fail(s.line, "no arrow leads to %s; is the description complete?", quoted(s.id))
		}
	}
	k.joinTopics()
	t.warnOf(k.shared, "processors that share a store are not joined by an edge; the stores are %s")
}

func (k *kafkaReader) readLine(line string, number int) {
	if kafkaHeading.MatchString(line) {
		if strings.Contains(line, "for global store") {
			k.warn("every instance of the application keeps a global store; here it is kept once, and the joins that read it have no edge from it")
		}
		return
	}
	parts, arrows := kafkaArrow.Split(line, -1), kafkaArrow.FindAllString(line, -1)
	if node := kafkaNode.FindStringSubmatch(parts[0]); node != nil {
		k.addNode(node[1], node[2], node[3], node[4], number)
	} else if parts[0] != "" || k.current == nil {
		k.fail(number, "%s is not a Source, Processor, Sink or arrow of Topology.describe()", quoted(line))
		return
	}
	for i, arrow := range arrows {
		for _, other := range commaList(parts[i+1]) {
			link := kafkaLink{k.current.id, other, number}
			if strings.Contains(arrow, "<--") {
				link.from, link.to = link.to, link.from
			}
			if other != "none" {
				k.arrows = append(k.arrows, link)
			}
		}
	}
}

func (k *kafkaReader) addNode(kind, name, detail, value string, line int) {
	k.current = k.add(name, "", line)
	if kind == "Source" {
		k.sources = append(k.sources, kafkaEnd{k.current, value})
		return
	}
	k.fed = append(k.fed, k.current)
	switch detail {
	case "topic":
		k.sinks = append(k.sinks, kafkaEnd{k.current, value})
	case "extractor class":
		k.warn("the sink %s chooses its topic as it runs, so it is joined to no source", quoted(name))
	case "stores":
		for _, store := range commaList(strings.Trim(value, "[]")) {
			if k.stores[store]++; k.stores[store] == 2 {
				k.shared = append(k.shared, store)
			}
		}
	}
}

// joinTopics links each sink to the sources that read its topic: no arrow crosses sub-topologies.
func (k *kafkaReader) joinTopics() {
	writers := map[string][]*service{}
	var written []string
	for _, sink := range k.sinks {
		if writers[sink.topics] = append(writers[sink.topics], sink.service); len(writers[sink.topics]) == 1 {
			written = append(written, sink.topics)
		}
	}
	for _, source := range k.sources {
		if k.err != nil {
			return
		}
		topics := k.topicsOf(source, written)
		for _, topic := range topics {
			for _, sink := range writers[topic] {
				k.link(sink, source.service, model.Shuffle, source.line)
			}
		}
		if len(source.in) > 0 && slices.ContainsFunc(topics, func(topic string) bool { return writers[topic] == nil }) {
			k.warn("the source %s also reads a topic from outside the application; that input is left out", quoted(source.id))
		}
	}
}

// topicsOf reads a source's list of topics, which the old layout writes without
// brackets, or finds the written topics that its pattern matches.
func (k *kafkaReader) topicsOf(source kafkaEnd, written []string) []string {
	if kafkaList.MatchString(source.topics) || kafkaList.MatchString("["+source.topics+"]") {
		return commaList(strings.Trim(source.topics, "[]"))
	}
	const mostPatterns = 1000 // each is tried on every topic
	if k.patterns++; k.patterns > mostPatterns {
		k.fail(source.line, "the file is past the limit of %d topic patterns", mostPatterns)
	}
	pattern, err := regexp.Compile("^(?:" + source.topics + ")$")
	if err != nil {
		k.warn("the topic pattern of %s cannot be matched here, so it is joined to no sink", quoted(source.id))
		return nil
	}
	return slices.DeleteFunc(slices.Clone(written), func(topic string) bool { return !pattern.MatchString(topic) })
}

func commaList(list string) []string {
	var items []string
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
