package importer

import (
	"math"
	"strconv"
	"strings"

	"github.com/streamsim/streamsim/internal/limits"
	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/scenarios/internal/quantity"
	"github.com/streamsim/streamsim/scenarios/internal/tree"
)

// document builds the scenario: with units for people, or in plain seconds and bytes.
func (t *topology) document(withUnits bool) *tree.Node {
	amount := func(key string, x float64, d quantity.Dimension) *tree.Node {
		return number(key, t.amountText(x, d, withUnits))
	}
	optional := func(key string, x float64, d quantity.Dimension) *tree.Node {
		if x == 0 {
			return nil
		}
		return amount(key, x, d)
	}
	services := &tree.Node{Kind: tree.List, Key: "services"}
	for _, s := range t.services {
		item := mapOf("", word("name", s.name))
		for f, x := range s.numbers {
			if x == nil {
				continue
			}
			dimension := figures[f].dimension
			if t.units == flops && dimension == quantity.Time {
				dimension = quantity.Plain
			}
			item.Items = append(item.Items, amount(figures[f].key, *x, dimension))
		}
		item.Items = append(item.Items, word("label", text.Shorten(s.label, limits.NameLength)))
		services.Items = append(services.Items, item)
	}
	var edges, size, unit, policy *tree.Node
	if !t.edgesOpen {
		edges = &tree.Node{Kind: tree.List, Key: "edges"}
	}
	for _, e := range t.edges {
		var size *tree.Node
		if e.size != nil {
			size = amount("size", *e.size, quantity.Size)
		}
		edges.Items = append(edges.Items, mapOf("", word("from", e.from.name), word("to", e.to.name), size, word("grouping", string(e.grouping))))
	}
	if t.inputSize != nil {
		size = amount("size", t.inputSize.value, quantity.Plain)
	}
	if !withUnits && t.hasUnits() {
		unit = word("units", "seconds")
	}
	if t.stream {
		policy = word("policy", "greedy")
	}
	return mapOf("", number("version", "1"), word("name", t.title), unit,
		mapOf("platform", optional("speed", t.speed.value, quantity.Plain), number("bandwidth", t.bandwidthText(withUnits))),
		mapOf("input", size, optional("period", t.period.value, quantity.Time)),
		services, edges,
		mapOf("simulation", optional("duration", t.duration, quantity.Time), optional("datasets", float64(t.dataSets), quantity.Plain), policy),
		mapOf("recovery", optional("checkpoint_interval", t.checkpointInterval.value, quantity.Time)))
}

func (t *topology) hasUnits() bool { return t.units == seconds || t.units == flops }

// mapOf leaves out items that are nil, and is nil itself if none is left.
func mapOf(key string, items ...*tree.Node) *tree.Node {
	n := &tree.Node{Kind: tree.Map, Key: key}
	for _, item := range items {
		if item != nil {
			n.Items = append(n.Items, item)
		}
	}
	if n.Items == nil {
		return nil
	}
	return n
}

func word(key, value string) *tree.Node {
	if value == "" {
		return nil
	}
	return &tree.Node{Kind: tree.Scalar, Key: key, Text: value, Quoted: true}
}

func number(key, value string) *tree.Node {
	return &tree.Node{Kind: tree.Scalar, Key: key, Text: value}
}

func (t *topology) amountText(x float64, d quantity.Dimension, withUnits bool) string {
	switch withUnits = withUnits && t.hasUnits(); {
	case withUnits && d == quantity.Time:
		return timeText(x)
	case withUnits && d == quantity.Size:
		return sizeText(x)
	}
	return plainText(x)
}

func (t *topology) bandwidthText(withUnits bool) string {
	switch x := t.bandwidth.value; {
	case x == unlimited:
		return "unlimited"
	case withUnits && t.hasUnits() && 8*x < unlimited:
		return scaledText(8*x, 0, "bit/s", "kbit/s", "Mbit/s", "Gbit/s")
	default:
		return plainText(x)
	}
}

func plainText(x float64) string {
	if x == 0 || 1e-4 <= x && x < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func timeText(x float64) string {
	if x >= 120 && x < 1e9 && math.Mod(x, 60) == 0 {
		return plainText(x/60) + "min"
	}
	return scaledText(x, -9, "ns", "us", "ms", "s")
}

func sizeText(x float64) string { return scaledText(x, 0, "B", "kB", "MB", "GB", "TB") }

// scaledText picks among units that rise by thousands from 10^power. It moves the
// decimal point in the text, as a division would add digits.
func scaledText(x float64, power int, names ...string) string {
	digits, written, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	exponent, _ := strconv.Atoi(written)
	step := min(max((exponent-power)/3, 0), len(names)-1)
	x, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(exponent-power-3*step), 64)
	return plainText(x) + names[step]
}

// countText gives four digits, for comments and warnings.
func countText(x float64) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', 3, 64), 64)
	return plainText(x)
}
