package sim

// usage is how a server spends its time. Idle time counts as blocked where the
// computation or send that ends it already had its data, and otherwise as starved.
type usage struct {
	active        int32
	since         ticks // when it last became busy or idle
	busy, blocked ticks
	used          [activities]ticks
}

func (u *usage) start(now, dataSince ticks) {
	if u.active == 0 {
		u.blocked += now - max(u.since, dataSince)
		u.since = now
	}
	u.active++
}

func (u *usage) stop(now ticks) {
	if u.active--; u.active == 0 {
		u.busy += now - u.since
		u.since = now
	}
}

// waitedToSend counts the wait before a send that is too short to make the server busy.
func (u *usage) waitedToSend(now, dataSince ticks) {
	if u.active == 0 {
		u.blocked += now - max(u.since, dataSince)
		u.since = now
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
