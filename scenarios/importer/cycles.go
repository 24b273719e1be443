package importer

import (
	"slices"
	"strings"
)

// sort orders the services from the entries down. An edge that leads back to a
// service on the current path closes a cycle, and is refused or cut.
func (t *topology) sort(breakCycles bool) {
	const finished = -1
	place := make(map[*service]int, len(t.services)) // on the path, from 1
	var path []*service
	cut := map[*edge]bool{}
	var visit func(s *service)
	visit = func(s *service) {
		path = append(path, s)
		place[s] = len(path)
		for _, e := range s.out {
			switch at := place[e.to]; {
			case at == 0:
				visit(e.to)
			case at == finished || t.err != nil:
			case breakCycles:
				cut[e] = true
				t.warn("cut the edge %s to break the cycle %s; what it carried is left out", e, describeCycle(path[at-1:]))
			default:
				t.fail(e.line, "the edges form a cycle: %s; --break-cycles cuts %s", describeCycle(path[at-1:]), e)
			}
		}
		path, place[s] = path[:len(path)-1], finished
		t.order = append(t.order, s)
	}
	for _, entriesOnly := range []bool{true, false} {
		for _, s := range t.services {
			if place[s] == 0 && (len(s.in) == 0 || !entriesOnly) {
				visit(s)
			}
		}
	}
	slices.Reverse(t.order)
	isCut := func(e *edge) bool { return cut[e] }
	t.edges = slices.DeleteFunc(t.edges, isCut)
	for _, s := range t.services {
		s.in, s.out = slices.DeleteFunc(s.in, isCut), slices.DeleteFunc(s.out, isCut)
	}
}

func describeCycle(members []*service) string {
	const shownAtEachEnd = 10
	var names []string
	for i := 0; i < len(members); i++ {
		if lastShown := len(members) - shownAtEachEnd; i == shownAtEachEnd && i < lastShown {
			names, i = append(names, "…"), lastShown
		}
		names = append(names, members[i].name)
	}
	return strings.Join(append(names, members[0].name), " -> ")
}
