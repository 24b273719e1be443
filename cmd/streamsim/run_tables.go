package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

func drawRun(p *page, r *scenarios.RunResult) {
	style, measured := units.Style{InSeconds: r.InSeconds}, r.Simulated
	p.line(fmt.Sprintf("%s: %s, %s/%s, %s, %s, seed %d, %s engine", r.Name, units.Count(len(measured.Servers), "server"),
		r.Ports, r.Execution, measured.Policy, units.Count(measured.DataSets, "data set"), r.Seed, measured.Engine))
	p.paragraph(r.Verdict()...)
	drawSideBySide(p, r, style)
	if r.Plan != nil {
		p.paragraph(planNotes(r.Plan, style)...)
	} else {
		p.paragraph(allocationSummary(r.Allocation))
	}
	drawServerUse(p, measured.Servers)
	if len(measured.Failures) > 0 {
		drawFailures(p, measured, style)
	}
	if len(measured.Backups) > 0 {
		drawBackups(p, measured.Backups, style)
	}
	p.problems(r.Problems)
}

func drawSideBySide(p *page, r *scenarios.RunResult, style units.Style) {
	analytic, measured := r.Analytic, r.Simulated
	latency := func(x float64) string {
		if measured.DataSets == 0 {
			return units.None
		}
		return style.ExactTime(x)
	}
	rows := [][]string{
		{"period", style.ExactTime(analytic.PeriodBound), style.ExactTime(analytic.Period), units.Optional(measured.Period, style.ExactTime)},
		{"throughput", style.RateOf(analytic.PeriodBound), style.RateOf(analytic.Period), units.Optional(measured.Throughput, style.Rate)},
		{"latency, mean", units.Optional(analytic.LatencyBound, style.ExactTime), units.Optional(analytic.Latency, style.ExactTime), latency(measured.Latency.Mean)},
		{"latency, median", "", "", latency(measured.Latency.P50)},
		{"latency, 99%", "", "", latency(measured.Latency.P99)},
		{"latency, greatest", "", "", latency(measured.Latency.Max)},
		{"makespan", "", "", style.Time(measured.Makespan)},
	}
	p.rows([]string{"<figure", "bound", "analytic", "simulated"}, rows)
}

func drawServerUse(p *page, servers []sim.ServerUse) {
	if len(servers) > mostRows {
		servers = slices.Clone(servers)
		slices.SortStableFunc(servers, func(a, b sim.ServerUse) int { return cmp.Compare(b.Busy, a.Busy) })
	}
	p.table([]string{"<server of", "busy", "blocked", "starved", "processor", "downlink", "uplink"}, len(servers), func(i int) []string {
		use := servers[i]
		cells := []string{namesCell(use.Services)}
		for _, share := range []float64{use.Busy, use.Blocked, use.Starved, use.Processor, use.Downlink, use.Uplink} {
			cells = append(cells, units.Percent(share))
		}
		return cells
	})
}

func drawFailures(p *page, measured *sim.Result, style units.Style) {
	failures := measured.Failures
	p.table([]string{"<failure of", "at", "replayed", "recovery", "halt", "catch-up"}, len(failures), func(i int) []string {
		f := failures[i]
		return []string{f.Service, style.Time(f.At), strconv.Itoa(f.Replayed), style.TimeOrNever(f.RecoveryTime), style.Time(f.Halt), style.TimeOrNever(f.CatchUpTime)}
	})
	slowdown := measured.Slowdown
	summary := fmt.Sprintf("Slowdown: output %s during recoveries, makespan %s",
		units.Optional(slowdown.Output, units.Percent), units.Optional(slowdown.Makespan, units.Percent))
	if slowdown.Server != nil {
		summary += ", worst shared server " + units.Percent(*slowdown.Server)
	}
	p.line(summary + ".")
	drawSlowedServers(p, measured, style)
}

// drawSlowedServers lists, for each failure, the shared servers that it slows in the analysis or did slow.
func drawSlowedServers(p *page, measured *sim.Result, style units.Style) {
	type slowed struct{ failure, server int }
	var found []slowed
	var waits []string
	for f, failure := range measured.Failures {
		for c, server := range failure.Servers {
			if server.Analytic == 0 && server.Waited == "" {
				continue
			}
			if found = append(found, slowed{f, c}); server.Waited != "" && len(found) <= mostRows {
				waits = append(waits, fmt.Sprintf("Server %d, while %s recovered from %s: %s.", c+1, failure.Service, style.Time(failure.At), server.Waited))
			}
		}
	}
	if len(found) == 0 {
		return
	}
	p.table([]string{"<failure of", "at", "<slows server", "analytic", "measured"}, len(found), func(i int) []string {
		failure, c := measured.Failures[found[i].failure], found[i].server
		return []string{
			failure.Service, style.Time(failure.At), fmt.Sprintf("%d: %s", c+1, namesCell(measured.Servers[c].Services)),
			units.Percent(failure.Servers[c].Analytic), units.Optional(failure.Servers[c].Measured, units.Percent),
		}
	})
	p.paragraph(waits...)
}

func drawBackups(p *page, backups []sim.BackupUse, style units.Style) {
	p.table([]string{"<backup", "most data sets kept", "size"}, len(backups), func(i int) []string {
		return []string{cmp.Or(backups[i].Service, "(input)"), strconv.Itoa(backups[i].DataSets), style.Size(backups[i].Size)}
	})
}
