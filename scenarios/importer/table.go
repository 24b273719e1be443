package importer

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/streamsim/streamsim/internal/limits"
	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/scenarios/internal/quantity"
)

// The columns that hold text; the others are the figures.
const (
	nameColumn figure = figureCount + iota
	labelColumn
	inputsColumn
	idColumn // names the service where no other column does
	columnCount
)

// headings are the words that a column may be known by, without spaces or marks.
var headings = [columnCount][]string{
	work:         {"work", "runtime"},
	cost:         {"cost", "costperrecord", "timeperrecord"},
	selectivity:  {"selectivity"},
	inputSize:    {"inputsize"},
	outputSize:   {"outputsize"},
	parallelism:  {"parallelism", "instances"},
	recoveryCost: {"recoverycost"},
	recordSize:   {"recordsize"},
	recordRate:   {"rate", "inputrate", "recordrate"},
	nameColumn: {
		"name", "service", "operator", "task", "vertex", "component", "node", "stage", "step",
		"servicename", "operatorname", "taskname",
	},
	labelColumn:  {"label"},
	inputsColumn: {"inputs", "parents", "predecessors", "upstream", "after", "dependson"},
	idColumn:     {"id"},
}

// table is a spreadsheet's export, cut down to its known columns.
type table struct {
	separator rune
	columns   [columnCount]*column
	ignored   []string
	rows      []row
}

type column struct {
	index   int
	heading string
	unit    string // of cells that have none
}

type row struct {
	line    int
	cells   [columnCount]string
	numbers [figureCount]*float64
}

var (
	bracketedUnit = regexp.MustCompile(`^(.*?)\s*[(\[]\s*(?:in )?(.*?)\s*[)\]]$`)
	trailingUnit  = regexp.MustCompile(`^(.*?)(?:[\s_,/]+in)?[\s_,/]+([^\s_,]+)$`)
	// encoding/csv takes spaces after a closing quote for a fault.
	spaceAfterQuote = regexp.MustCompile(`(?m)" +([,;\t|]|$)`)
)

// parseHeading finds the column and the unit in a heading such as "Output size (kB)" or "work_ms".
func parseHeading(heading string) (f figure, unit string, known bool) {
	heading = strings.Join(strings.Fields(norm.NFKC.String(heading)), " ")
	readings := [][]string{bracketedUnit.FindStringSubmatch(heading), {heading, heading, ""}}
	if parts := trailingUnit.FindStringSubmatch(heading); parts != nil && isUnit(parts[2]) {
		readings = append(readings, parts)
	}
	for _, parts := range readings {
		for f, names := range headings {
			if parts != nil && slices.Contains(names, strings.Join(words(parts[1]), "")) {
				if strings.HasSuffix(heading, "%") {
					return figure(f), "%", true
				}
				return figure(f), parts[2], true
			}
		}
	}
	return 0, "", false
}

// isUnit includes a unit that may mean bytes or bits, so that a cell gets that message.
func isUnit(s string) bool {
	if s == "" || strings.ContainsAny(s, "0123456789") {
		return false
	}
	_, err := quantity.Parse("1 " + cleanUnit(strings.ToUpper(s)))
	_, errAsWritten := quantity.Parse("1 " + cleanUnit(s))
	return err == nil || errAsWritten == nil
}

func newCSV(content string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(content))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// findHeader gives where the first row begins that names the services and one
// more known column, under any separator. What stands above it is a title.
func findHeader(content string) (offset int, separator rune, found bool) {
	const mostTitleLines, longestHeader = 200, 1 << 16
	for range mostTitleLines {
		rest := spaceAfterQuote.ReplaceAllString(content[offset:min(len(content), offset+longestHeader)], `"$1`)
		for _, separator := range ",;\t|" {
			if cells, err := newCSV(rest, separator).Read(); err == nil && isHeader(cells) {
				return offset, separator, true
			}
		}
		end := strings.IndexByte(content[offset:], '\n')
		if end < 0 {
			break
		}
		offset += end + 1
	}
	return 0, 0, false
}

func isHeader(cells []string) bool {
	var named, more bool
	for _, cell := range cells {
		if f, _, known := parseHeading(text.Shorten(cell, 100)); known {
			named = named || f == nameColumn || f == idColumn || f == labelColumn
			more = more || f < figureCount || f == inputsColumn
		}
	}
	return named && more
}

func isTable(content string) bool {
	_, _, found := findHeader(content)
	return found
}

func columnKeys() []string {
	keys := []string{"inputs"}
	for _, f := range figures {
		keys = append(keys, f.key)
	}
	return keys
}

// readTable gives the table with its numbers read; after a fault it has no rows.
func (t *topology) readTable(content string, o Options) *table {
	offset, separator, found := findHeader(content)
	if !found {
		first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
		t.fail(0, `no header found (the file begins %s): a table needs a column "name" and one or more of %s, with commas, semicolons or tabs between them`,
			quoted(first), text.List(columnKeys()))
		return &table{}
	}
	tab := &table{separator: separator}
	titleLines := strings.Count(content[:offset], "\n")
	r := newCSV(strings.Repeat("\n", titleLines)+spaceAfterQuote.ReplaceAllString(content[offset:], `"$1`), separator)
	for width := 0; t.err == nil; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if fault, broken := errors.AsType[*csv.ParseError](err); broken {
			t.fail(fault.StartLine, `%v; put a cell that holds a quote in quotes, and double the quote: "5"" disk"`, fault.Err)
			break
		}
		if line, _ := r.FieldPos(0); width == 0 {
			width = len(cells)
			t.readHeader(tab, cells, line)
		} else {
			t.readRow(tab, cells, width, line)
		}
	}
	if len(tab.rows) == 0 {
		t.fail(0, "the table has a header but no rows")
	}
	if t.err == nil {
		t.readNumbers(tab, decimalMarks[o.Decimal])
	}
	if t.err != nil {
		return &table{}
	}
	t.warnOf(tab.ignored, "the table's columns are among name, label, %s; these are ignored: %s", text.List(columnKeys()))
	return tab
}

func (t *topology) readHeader(tab *table, cells []string, line int) {
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch f, unit, known := parseHeading(text.Shorten(cell, 100)); {
		case cell == "":
		case !known:
			tab.ignored = append(tab.ignored, withHint(cell, columnKeys()))
		case tab.columns[f] == nil:
			tab.columns[f] = &column{i, cell, unit}
		case f == nameColumn && headings[f][0] != strings.ToLower(cell) && headings[f][0] == strings.ToLower(tab.columns[f].heading):
			tab.ignored = append(tab.ignored, quoted(cell))
		case f == nameColumn && headings[f][0] == strings.ToLower(cell) && headings[f][0] != strings.ToLower(tab.columns[f].heading):
			tab.ignored, tab.columns[f] = append(tab.ignored, quoted(tab.columns[f].heading)), &column{i, cell, unit}
		default:
			t.fail(line, "the header is ambiguous: the columns %s and %s mean the same; remove or rename one", quoted(tab.columns[f].heading), quoted(cell))
		}
	}
	tab.columns[nameColumn] = cmp.Or(tab.columns[nameColumn], tab.columns[idColumn], tab.columns[labelColumn])
}

func (t *topology) readRow(tab *table, cells []string, width, line int) {
	r, blank := row{line: line}, true
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if i >= width && cells[i] != "" {
			t.fail(line, "the row has more cells than the header's %d; a name or a number with %q in it needs quotes", width, tab.separator)
		}
	}
	for f, c := range tab.columns {
		if c != nil && c.index < len(cells) {
			r.cells[f] = cells[c.index]
			blank = blank && strings.Trim(r.cells[f], "-: ") == "" // Markdown rules its header off
		}
	}
	isComment := strings.HasPrefix(cells[0], "#") && strings.Join(cells[1:], "") == ""
	switch {
	case blank || isComment || len(tab.rows) == 0 && tab.takeUnits(r):
	case r.cells[nameColumn] == "":
		t.fail(line, "the row has no name in the column %s", quoted(tab.columns[nameColumn].heading))
	case len(tab.rows) >= limits.Services:
		t.fail(line, "the table is past the limit of %d services", limits.Services)
	default:
		tab.rows = append(tab.rows, r)
	}
}

// takeUnits reports whether the row holds only units, and gives them to their columns.
func (tab *table) takeUnits(r row) bool {
	var found [figureCount]string
	for f := range found {
		if found[f] = strings.Trim(r.cells[f], "()[]- "); found[f] != "" && !isUnit(found[f]) {
			return false
		}
	}
	for f, unit := range found {
		if unit != "" {
			tab.columns[f].unit = unit
		}
	}
	return found != [figureCount]string{}
}

// withHint quotes a name that matched nothing, with the known one that it may misspell.
func withHint(name string, known []string) string {
	if near, found := text.Nearest(name, known); found {
		return quoted(name) + " (did you mean " + quoted(near) + "?)"
	}
	return quoted(name)
}
