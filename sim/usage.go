package sim

import "slices"

// usage is how a server spends its time. Idle time counts as blocked where the
// computation or send that ends it already had its data, and otherwise as starved.
type usage struct {
	active        int32
	since         ticks // when it last became busy or idle
	busy, blocked ticks
	used          [activities]ticks
	_             int64 // to a whole cache line
}

func (u *usage) start(now, dataSince ticks) {
	if u != nil {
		u.endWait(now, dataSince)
		u.active++
	}
}

func (u *usage) stop(now ticks) {
	if u == nil {
		return
	}
	if u.active--; u.active == 0 {
		u.busy += now - u.since
		u.since = now
	}
}

// endWait ends an idle time, if the server is in one.
func (u *usage) endWait(now, dataSince ticks) {
	if u.active == 0 {
		u.blocked += now - max(u.since, dataSince)
		u.since = now
	}
}

// usageSoFar adds the complete regular transfers to a copy of the servers' usage.
func (e *engine) usageSoFar() []usage {
	servers := slices.Clone(e.usage)
	e.addTransfers(servers, func(op int) int64 { return e.tasks[op].next })
	return servers
}

func (s *setup) addTransfers(servers []usage, count func(op int) int64) {
	for service, host := range s.hosts {
		for _, op := range s.Graph.In(service) {
			servers[host].used[receiving] += count(op) * s.ops[op].work
		}
		for _, op := range s.Graph.Out(service) {
			servers[host].used[sending] += count(op) * s.ops[op].work
		}
	}
}

// serverUse gives the servers' times as shares of the given span.
func (s *setup) serverUse(servers []usage, span ticks) []ServerUse {
	share := func(t ticks) float64 { return min(1, float64(t)/float64(max(1, span))) }
	all := make([]ServerUse, len(servers))
	for c, u := range servers {
		if u.active > 0 {
			u.busy += span - u.since
		}
		names := make([]string, len(s.servers[c]))
		for i, service := range s.servers[c] {
			names[i] = s.Graph.Name(service)
		}
		all[c] = ServerUse{
			Services: names,
			Busy:     share(u.busy), Blocked: share(u.blocked), Starved: share(max(1, span) - u.busy - u.blocked),
			Processor: share(u.used[computing]), Downlink: share(u.used[receiving]), Uplink: share(u.used[sending]),
		}
	}
	return all
}
