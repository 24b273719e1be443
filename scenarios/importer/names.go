package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/streamsim/streamsim/internal/text"
)

const longestName, longestWord = 40, 25

var (
	safeName = regexp.MustCompile(`^\pL[\pL\pM\pN_]*(-[\pL\pM\pN_]+)*$`)
	// Kafka Streams names what the programmer did not: KSTREAM-FILTER-0000000005.
	generatedName = regexp.MustCompile(`^(?:KSTREAM-|KTABLE-)?(.*)-0{3,}(\d+)$`)
)

// nameServices gives each service a short name that needs no quotes in a shell or
// a setting. All that would share one are numbered, so none passes for the only one.
func (t *topology) nameServices() {
	uses := map[string]int{}
	for _, s := range t.services {
		s.name = shortName(cmp.Or(s.name, s.label))
		uses[s.name]++
	}
	last := map[string]int{}
	for _, s := range t.services {
		if stem := s.name; uses[stem] > 1 {
			for uses[s.name] > 0 {
				last[stem]++
				s.name = stem + "-" + strconv.Itoa(last[stem])
			}
			uses[s.name]++
		}
	}
}

func shortName(original string) string {
	original = norm.NFC.String(original)
	if parts := generatedName.FindStringSubmatch(original); parts != nil {
		original = parts[1] + " " + parts[2]
	} else if utf8.RuneCountInString(original) <= longestName && safeName.MatchString(original) {
		return original
	}
	parts := words(original)
	if len(parts) == 0 {
		return "service"
	}
	if first, _ := utf8.DecodeRuneInString(parts[0]); !unicode.IsLetter(first) {
		parts[0] = "n" + parts[0]
	}
	for i, part := range parts {
		parts[i] = strings.TrimSuffix(text.Shorten(part, longestWord), "…")
	}
	// The last word often tells siblings apart, so words go from before it.
	name, ending := parts[0], ""
	if last := len(parts) - 1; last > 0 {
		ending = "-" + parts[last]
		for _, part := range parts[1:last] {
			if utf8.RuneCountInString(name+part+ending) >= longestName {
				break
			}
			name += "-" + part
		}
	}
	return name + ending
}

// words splits text into runs of letters and digits, in lower case.
func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(s)), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N)
	})
}

// directory finds services by what a table calls them.
type directory [4]map[string][]*service // from the strictest spelling to the loosest

func spellings(name string) [len(directory{})]string {
	loose := strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " ")
	return [...]string{name, name, loose, cmp.Or(strings.Join(words(name), " "), loose)}
}

func newDirectory(services []*service) directory {
	d := directory{{}, {}, {}, {}}
	for _, s := range services {
		d[0][s.name] = []*service{s}
		for _, name := range slices.Compact([]string{s.name, s.label, s.id}) {
			for level, spelling := range spellings(name) {
				if found := d[level][spelling]; level > 0 && (found == nil || found[len(found)-1] != s) {
					d[level][spelling] = append(found, s)
				}
			}
		}
	}
	return d
}

// lookUp gives the service that a table means, or nil. A name that fits several is a fault.
func (t *topology) lookUp(d directory, name string, line int) *service {
	for level, spelling := range spellings(name) {
		found := d[level][spelling]
		if len(found) > 1 && t.err == nil {
			names := t.names(func(s *service) bool { return slices.Contains(found[:min(len(found), 20)], s) })
			t.fail(line, "%s is ambiguous: it fits %s; use one of those names", quoted(name), text.List(names))
		}
		if found != nil {
			return found[0]
		}
	}
	return nil
}
