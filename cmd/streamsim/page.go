package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/streamsim/streamsim/internal/text"
)

// page collects lines and tables for a terminal. Everything passes through
// text.Printable, so users' names may be put on it as they are.
type page struct {
	text bytes.Buffer
	err  error
}

func (p *page) line(line string) {
	p.text.WriteString(text.Printable(line) + "\n")
}

// paragraph sets lines apart from what came before. It ignores an empty list.
func (p *page) paragraph(lines ...string) {
	if p.text.Len() > 0 && len(lines) > 0 {
		p.line("")
	}
	for _, line := range lines {
		p.line(line)
	}
}

func (p *page) problems(problems []string) {
	lines := make([]string, len(problems))
	for i, problem := range problems {
		lines[i] = "problem: " + problem
	}
	p.paragraph(lines...)
}

// These keep a table readable, and quick however large the graph.
const (
	mostRows   = 40
	widestCell = 60
)

// table draws the first mostRows of count rows. A heading that begins with "<"
// marks a column of text, set to the left; figures are set to the right.
func (p *page) table(headings []string, count int, row func(i int) []string) {
	alignment, titles := make([]tw.Align, len(headings)), make([]string, len(headings))
	for i, heading := range headings {
		title, isText := strings.CutPrefix(heading, "<")
		if titles[i], alignment[i] = text.Printable(title), tw.AlignRight; isText {
			alignment[i] = tw.AlignLeft
		}
	}
	if p.text.Len() > 0 {
		p.line("")
	}
	columns := tw.CellAlignment{PerColumn: alignment}
	table := tablewriter.NewTable(&p.text,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithHeaderAlignmentConfig(columns), tablewriter.WithRowAlignmentConfig(columns))
	table.Header(titles)
	for i := range min(count, mostRows) {
		cells := row(i)
		for c, cell := range cells {
			cells[c] = text.Printable(text.Shorten(cell, widestCell))
		}
		p.err = errors.Join(p.err, table.Append(cells))
	}
	p.err = errors.Join(p.err, table.Render())
	if count > mostRows {
		p.line(fmt.Sprintf("… and %d more rows; --json has them all.", count-mostRows))
	}
}

// rows draws a table whose rows are at hand.
func (p *page) rows(headings []string, rows [][]string) {
	p.table(headings, len(rows), func(i int) []string { return rows[i] })
}

// namesCell lists as many whole names as fit in a cell, and counts the rest.
func namesCell(names []string) string {
	cell := ""
	for shown := range names {
		longer := strings.Join(names[:shown+1], ", ")
		if rest := len(names) - shown - 1; rest > 0 {
			longer += fmt.Sprintf(" and %d more", rest)
		}
		if shown > 0 && utf8.RuneCountInString(longer) > widestCell {
			break
		}
		cell = longer
	}
	return cell
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
