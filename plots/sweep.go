package plots

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/plots/internal/page"
	"github.com/streamsim/streamsim/scenarios/sweep"
)

// WriteSweep draws a sweep's figures into dir, and writes report.html.
func WriteSweep(dir string, s *sweep.Summary, view SweepView) error {
	if s == nil {
		return errors.New("there is no result to draw")
	}
	layout, err := view.layOut(s.Axes)
	if err != nil {
		return err
	}
	pictures, err := sweepPictures(s, layout)
	if err != nil {
		return err
	}
	seeds := strconv.FormatUint(s.Seed, 10)
	if s.Repeats > 1 {
		seeds += fmt.Sprintf(" to %d, one for each repeat", s.Seed+uint64(s.Repeats-1))
	}
	report := page.Page{
		Title: s.Name, Verdict: s.Verdict(), Warnings: s.Warnings, Tables: []page.Table{pointsTable(s)}, Pictures: pictures, Scenario: s.Scenario,
		Facts: []page.Fact{{Name: "Seed", Value: seeds}, {Name: "Version", Value: "streamsim " + strings.Join(s.Builds, ", ")}},
	}
	return report.Save(dir)
}

func redrawSweep(dir string) (held bool, err error) {
	folder, err := sweep.Open(dir)
	if errors.Is(err, sweep.ErrNoSweep) {
		return false, nil
	} else if err != nil {
		return true, err
	}
	s, err := folder.Summarise(context.Background())
	if err != nil {
		return true, err
	}
	return true, WriteSweep(dir, s, SweepView{})
}

func pointsTable(s *sweep.Summary) page.Table {
	headings, rows := s.Table(mostTableRows)
	t := page.Table{Title: "Points", Columns: columns(len(s.Axes), headings...), Rows: rows, Note: intervalNote(s)}
	if status := slices.Index(headings, "status"); status >= 0 {
		t.Columns[status].Words = true
		for _, row := range rows {
			row[status] = text.Shorten(row[status], 200)
		}
	}
	if s.PointCount > len(rows) {
		t.Note += fmt.Sprintf(" These are the first %d of %d points.", len(rows), s.PointCount)
	}
	if s.Missing == 0 {
		t.Note += " summary.csv has every point and figure, and results.csv every run."
	}
	return t
}

func intervalNote(s *sweep.Summary) string {
	switch {
	case s.Workflows > 1:
		return fmt.Sprintf("Means of %d generated workflows, with 95%% intervals.", s.Workflows)
	case s.Repeats > 1:
		return fmt.Sprintf("Means of %d repeats, with 95%% intervals.", s.Repeats)
	}
	return ""
}
