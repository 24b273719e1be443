package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/plots/internal/page"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

// mostTableRows keeps the report of a big run short; result.json has every row.
const mostTableRows = 40

func runTables(r *scenarios.RunResult) []page.Table {
	style := units.Style{InSeconds: r.InSeconds}
	problems := page.Table{Title: "Problems", Columns: columns(1, "What went wrong")}
	fill(&problems, r.Problems, "first", func(string) float64 { return 0 }, func(_ int, problem string) []string { return []string{problem} })
	return []page.Table{
		problems, figuresTable(r, style), failuresTable(r.Simulated, style), slowdownTable(r.Simulated, style),
		serversTable(r), backupsTable(r.Simulated, style), runTable(r, style),
	}
}

// columns heads a table; the first so many columns hold words.
func columns(words int, names ...string) []page.Column {
	list := make([]page.Column, len(names))
	for i, name := range names {
		list[i] = page.Column{Name: name, Words: i < words}
	}
	return list
}

// fill gives a table a row for each item, or for the weightiest if there are too many.
func fill[Item any](t *page.Table, items []Item, weightiest string, weight func(Item) float64, row func(int, Item) []string) {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	if len(items) > mostTableRows {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weight(items[b]), weight(items[a])) })
		order = order[:mostTableRows]
		t.Note += fmt.Sprintf(" These are the %d %s of %d; result.json has them all.", mostTableRows, weightiest, len(items))
	}
	for _, i := range order {
		t.Rows = append(t.Rows, row(i, items[i]))
	}
}

func figuresTable(r *scenarios.RunResult, style units.Style) page.Table {
	a, s, none := r.Analytic, r.Simulated, units.None
	latency := func(x float64) string {
		if s.DataSets == 0 {
			return none
		}
		return style.Time(x)
	}
	return page.Table{Title: "Figures", Columns: columns(1, "Figure", "Bound", "Analytic", "Simulated"), Rows: [][]string{
		{"Period", style.ExactTime(a.PeriodBound), style.ExactTime(a.Period), units.Optional(s.Period, style.Time)},
		{"Throughput", style.RateOf(a.PeriodBound), style.RateOf(a.Period), units.Optional(s.Throughput, style.Rate)},
		{"Mean latency", units.Optional(a.LatencyBound, style.ExactTime), units.Optional(a.Latency, style.ExactTime), latency(s.Latency.Mean)},
		{"Median latency", "", "", latency(s.Latency.P50)},
		{"99th percentile", "", "", latency(s.Latency.P99)},
		{"Greatest latency", "", "", latency(s.Latency.Max)},
	}}
}

func runTable(r *scenarios.RunResult, style units.Style) page.Table {
	s := r.Simulated
	t := page.Table{Title: "The run", Columns: columns(2, "Item", "Value")}
	add := func(name, value string) { t.Rows = append(t.Rows, []string{name, value}) }
	add("Platform", fmt.Sprintf("%s/%s", r.Ports, r.Execution))
	add("Policy", fmt.Sprintf("%s, on the %s engine", s.Policy, s.Engine))
	if r.InputPeriod != nil {
		add("Input period", style.ExactTime(*r.InputPeriod))
	}
	add("Bottleneck", fmt.Sprintf("%s (%s)", text.List(r.Analytic.Bottleneck.Services), r.Analytic.Bottleneck.Resource))
	if p := r.Plan; p != nil {
		standing := quality(p.Optimal, "not proven optimal, with a gap of "+units.Percent(p.Gap))
		add("Plan", fmt.Sprintf("period %s, latency %s; the %s is %s", style.ExactTime(p.Period), style.ExactTime(p.Latency), p.Objective, standing))
		if p.Binding != "" {
			add("What binds it", p.Binding)
		}
	}
	if a := r.Allocation; a != nil {
		add("Placement", fmt.Sprintf("%s (%s); %s", units.Count(a.ServerCount, "server"), a.Algorithm,
			quality(a.Optimal, fmt.Sprintf("the lower bound is %d", a.LowerBound))))
		add("Recovery scheme", string(r.Scheme))
	}
	add("Data sets", fmt.Sprintf("%d delivered, %d lost, %d duplicated; %d of warm-up", s.DataSets, s.Lost, s.Duplicated, s.Warmup))
	add("Operations", strconv.FormatInt(s.Operations, 10))
	add("Makespan", style.Time(s.Makespan))
	return t
}

func quality(optimal bool, otherwise string) string {
	if optimal {
		return "proven optimal"
	}
	return otherwise
}

func failuresTable(s *sim.Result, style units.Style) page.Table {
	t := page.Table{
		Title: "Failures", Columns: columns(1, "Service", "At", "Replayed", "Recovery time", "Halt", "Catch-up time"),
		Note: fmt.Sprintf("Slowdown of the output during recoveries: %s. Of the whole run: %s.",
			units.Optional(s.Slowdown.Output, units.Percent), units.Optional(s.Slowdown.Makespan, units.Percent)),
	}
	fill(&t, s.Failures, "longest halts", func(f sim.FailureFigures) float64 { return f.Halt }, func(_ int, f sim.FailureFigures) []string {
		return []string{f.Service, style.Time(f.At), strconv.Itoa(f.Replayed), style.TimeOrNever(f.RecoveryTime), style.Time(f.Halt), style.TimeOrNever(f.CatchUpTime)}
	})
	return t
}

func slowdownTable(s *sim.Result, style units.Style) page.Table {
	type slowed struct {
		sim.ServerSlowdown
		failure *sim.FailureFigures
		server  int
	}
	var items []slowed
	for i, f := range s.Failures {
		for c, server := range f.Servers {
			if server.Analytic > 0 || server.Measured != nil && *server.Measured > 0 {
				items = append(items, slowed{server, &s.Failures[i], c + 1})
			}
		}
	}
	t := page.Table{
		Title: "Slowdown of servers", Note: "Servers that a failure does not slow are left out.",
		Columns: append(columns(1, "Failure", "At", "Server", "Analytic", "Measured"), page.Column{Name: "Why it is higher", Words: true}),
	}
	fill(&t, items, "worst", func(x slowed) float64 { return *cmp.Or(x.Measured, &x.Analytic) }, func(_ int, x slowed) []string {
		return []string{x.failure.Service, style.Time(x.failure.At), strconv.Itoa(x.server), units.Percent(x.Analytic), units.Optional(x.Measured, units.Percent), x.Waited}
	})
	return t
}

func serversTable(r *scenarios.RunResult) page.Table {
	t := page.Table{
		Title: "Servers", Columns: columns(1, "Services", "Busy", "Blocked", "Starved", "Processor", "Downlink", "Uplink"),
		Note: "Busy, blocked and starved are shares of the run; processor and links are the used shares of their capacity.",
	}
	shared := r.Allocation != nil && len(r.Allocation.Servers) == len(r.Simulated.Servers)
	if shared {
		t.Columns = slices.Concat(columns(0, "Server"), t.Columns, columns(0, "Load", "Recovery cost", "Analytic slowdown"))
	}
	fill(&t, r.Simulated.Servers, "busiest", func(u sim.ServerUse) float64 { return u.Busy }, func(i int, u sim.ServerUse) []string {
		row, shares := []string{text.List(u.Services)}, []float64{u.Busy, u.Blocked, u.Starved, u.Processor, u.Downlink, u.Uplink}
		if shared {
			a := r.Allocation.Servers[i]
			row, shares = []string{strconv.Itoa(i + 1), row[0]}, append(shares, a.Load, a.RecoveryCost, a.Slowdown)
		}
		for _, share := range shares {
			row = append(row, units.Percent(share))
		}
		return row
	})
	return t
}

func backupsTable(s *sim.Result, style units.Style) page.Table {
	t := page.Table{Title: "Backups", Columns: columns(1, "Backup", "Data sets", "Size"), Note: "The most that each had to keep for replay."}
	fill(&t, s.Backups, "largest", func(b sim.BackupUse) float64 { return b.Size }, func(_ int, b sim.BackupUse) []string {
		return []string{cmp.Or(b.Service, "(the input)"), strconv.Itoa(b.DataSets), style.Size(b.Size)}
	})
	return t
}
