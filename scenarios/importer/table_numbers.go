package importer

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/streamsim/streamsim/scenarios/internal/quantity"
)

var decimalMarks = map[string]byte{"": 0, "point": '.', "comma": ','}

var (
	leadingDigits = regexp.MustCompile(`^[-+]?[\d.,]*\d([ '’]\d{3}[\d.,]*)*`)
	// How a number reads under each decimal mark.
	numberForms = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d+)?$`),
		',': regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([. '’]\d{3})+)(,\d+)?$`),
	}
	perRecord   = regexp.MustCompile(`(?i)(\s*/\s*|\s*\bper )(record|rec|event|tuple|message|msg|item)$`)
	ofRecords   = regexp.MustCompile(`(?i)^(records?|recs?|events?|tuples?|messages?|msgs?|items?|1)?\s*(/|per )`)
	emptyValues = []string{"", "-", "–", "—", "?", "n/a", "na", "#n/a", "null", "none"}
)

func cleanUnit(unit string) string {
	return ofRecords.ReplaceAllString(perRecord.ReplaceAllString(strings.TrimSpace(unit), ""), "/")
}

// splitNumber parts a cell into its first number and the rest, and says under which decimal marks that number can be read.
func splitNumber(cell string) (digits, rest string, withPoint, withComma bool) {
	cell = strings.Join(strings.Fields(norm.NFKC.String(cell)), " ")
	digits = leadingDigits.FindString(cell)
	return digits, cell[len(digits):], numberForms['.'].MatchString(digits), numberForms[','].MatchString(digits)
}

// decimalMark gives the mark that the table's own numbers show, or 0 if they leave it open.
func (tab *table) decimalMark() byte {
	var points, commas bool
	for _, r := range tab.rows {
		for _, cell := range r.cells[:figureCount] {
			_, _, withPoint, withComma := splitNumber(cell)
			points, commas = points || withPoint && !withComma, commas || withComma && !withPoint
		}
	}
	switch {
	case points && !commas:
		return '.'
	case commas && !points:
		return ','
	}
	return 0
}

func (t *topology) readNumbers(tab *table, mark byte) {
	if mark == 0 {
		mark = tab.decimalMark()
	}
	var plain []string // columns that could have a unit, and have none
	hasUnits := false
	for f := range figureCount {
		var withUnit, without *row
		for i := range tab.rows {
			r := &tab.rows[i]
			if t.err != nil || slices.Contains(emptyValues, strings.ToLower(r.cells[f])) {
				continue
			}
			q := t.readCell(tab, r, f, mark)
			if q.Dimension == quantity.Time && t.units == flops {
				q.Value *= placeholderFlops
			}
			if r.numbers[f] = &q.Value; q.Dimension != quantity.Plain {
				withUnit = r
			} else if q.Value != 0 && figures[f].dimension != quantity.Plain {
				without = r
			}
		}
		switch {
		case withUnit != nil && without != nil:
			t.fail(without.line, "%s is ambiguous: %s has no unit, but %s on line %d has; give every cell one, or put the unit in the header",
				figures[f].key, quoted(without.cells[f]), quoted(withUnit.cells[f]), withUnit.line)
		case withUnit != nil && t.units == weights:
			t.fail(withUnit.line, "%s has a unit, but the graph's weights have none; give plain numbers on their scale", quoted(withUnit.cells[f]))
		case without != nil && f != recordRate:
			plain = append(plain, figures[f].key)
		}
		hasUnits = hasUnits || withUnit != nil
	}
	if t.units == openUnits {
		t.stream = t.stream || tab.columns[recordRate] != nil || tab.columns[recordSize] != nil
		if hasUnits || t.stream {
			t.units = seconds
		}
	}
	if base, known := map[unitSystem]string{seconds: "seconds", flops: "flops"}[t.units]; known {
		t.warnOf(plain, `columns without a unit are read as %s and bytes (a heading may give one, as in "cost (ms)"): %s`, base)
	}
}

func (t *topology) readCell(tab *table, r *row, f figure, mark byte) quantity.Quantity {
	cell, key := r.cells[f], figures[f].key
	digits, rest, withPoint, withComma := splitNumber(cell)
	if withPoint && withComma && strings.ContainsAny(digits, ".,") {
		// Where commas part the cells, a point is a decimal point. Elsewhere 1.250 may be 1250.
		if mark == 0 && (tab.separator != ',' || strings.Contains(digits, ",")) {
			t.fail(r.line, "%s is ambiguous: %s may hold a decimal mark or a thousands separator; say which mark is decimal with --decimal point or --decimal comma", key, quoted(cell))
		}
		withPoint = mark != ','
	}
	if withPoint {
		digits = strings.NewReplacer(",", "", " ", "", "'", "", "’", "").Replace(digits)
	} else if withComma {
		digits = strings.NewReplacer(",", ".", ".", "", " ", "", "'", "", "’", "").Replace(digits)
	}
	written := digits + perRecord.ReplaceAllString(rest, "")
	if f == recordRate {
		written = digits + cleanUnit(rest)
	}
	q, err := quantity.Parse(written)
	if unit := cleanUnit(tab.columns[f].unit); err == nil && q.Dimension == quantity.Plain && !q.Percent && unit != "-" {
		q, err = quantity.Parse(strings.TrimSpace(written + " " + unit))
	}
	switch want := figures[f].dimension; {
	case err != nil:
		t.fail(r.line, "%s: %v", key, err)
	case q.Dimension != want && q.Dimension != quantity.Plain || q.Percent && f != selectivity && f != recoveryCost:
		t.fail(r.line, "%s is %s; it must be %s, such as %s", key, quoted(strings.TrimSpace(cell+" "+tab.columns[f].unit)), want, want.Examples())
	case q.Value < 0:
		t.fail(r.line, "%s is %s; it must be at least 0", key, quoted(cell))
	}
	return q
}
