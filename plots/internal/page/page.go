package page

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/streamsim/streamsim/internal/atomicfile"
	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/plots/internal/chart"
)

// Page is a report, in the order in which it is shown. Any text in it may be a user's.
type Page struct {
	Title    string
	Verdict  []string // sentences; the first stands out
	Warnings []string
	Tables   []Table
	Pictures []Picture
	Scenario string // resolved, as YAML
	Facts    []Fact // what it takes to repeat the result: the seed, the version
}

// Table is a table of figures. One without rows is left out.
type Table struct {
	Title, Note string
	Columns     []Column
	Rows        [][]string // each with a cell for every column
}

// Column heads a column, which holds numbers unless it says otherwise.
type Column struct {
	Name  string
	Words bool
}

// Picture is a figure and the files that hold it.
type Picture struct {
	Name    string // of its files, without their endings
	Caption string
	Figure  chart.Figure

	svg []byte
}

// Fact is one named value.
type Fact struct{ Name, Value string }

// Draw writes each picture into dir in every format, on all cores.
func Draw(dir string, pictures []Picture) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range pictures {
		group.Go(func() (err error) {
			p := &pictures[i]
			p.svg, err = chart.Save(dir, p.Name, p.Figure)
			return err
		})
	}
	return group.Wait()
}

// Save draws the page's pictures into dir, and writes report.html beside them.
func (p Page) Save(dir string) error {
	if err := Draw(dir, p.Pictures); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, "report.html"), func(w io.Writer) error { return layout().Execute(w, p) })
}

//go:embed page.html
var source string

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"printable": text.Printable,
		"lines":     printableLines,
		// As an image, an SVG can neither run a script nor disturb the page's styles.
		"image": func(p Picture) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(p.svg))
		},
		// A wide picture scrolls rather than shrink below a pixel for each point.
		"leastWidth": func(p Picture) int {
			if points, wide := chart.Width(p.Figure); wide {
				return int(points)
			}
			return 0
		},
	}).Parse(source))
})

func printableLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return strings.Join(lines, "\n")
}
