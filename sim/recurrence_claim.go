package sim

// claim is what an operation asks of servers and links that may do several things at once.
type claim struct {
	from, to            *mixer // nil where ports say all
	activity            activity
	light, metered      bool
	inOrder             bool
	lastSend            bool // of its server, under inorder
	share               int64
	outRivals, inRivals []rival
}

func (c *claim) isNeeded() bool {
	return c.from != nil || c.to != nil || c.outRivals != nil || c.inRivals != nil
}

// mixer is a server whose receives, computation and sends exclude each other,
// though several transfers may run together.
type mixer struct {
	opens         [activities]ticks // the last end of the other two activities
	sent          ticks             // under inorder, the end of the last send
	since         ticks             // the end of its last metered operation
	busy, blocked ticks
}

// rival is a transfer on a link whose shares fit only at times.
type rival struct {
	end   *ticks
	share int64
}

// settle gives the first time, from begin on, that the rules of execution and the
// links' shares allow, and books the operation then.
func (c *claim) settle(data, begin, length ticks) ticks {
	from, to := c.from, c.to
	if to != nil {
		begin = max(begin, to.sent)
	}
	if !c.light {
		if from != nil {
			begin = max(begin, from.opens[c.activity])
		}
		if to != nil {
			begin = max(begin, to.opens[receiving])
		}
		if c.outRivals != nil || c.inRivals != nil {
			begin = fits(c.inRivals, c.share, fits(c.outRivals, c.share, begin))
		}
	}
	end := begin + length
	if to != nil && !c.light {
		to.opens[computing], to.opens[sending] = max(to.opens[computing], end), max(to.opens[sending], end)
		to.spend(begin, begin, end)
	}
	if from == nil {
		return begin
	}
	if !c.light {
		other := &from.opens[computing+sending-c.activity]
		from.opens[receiving], *other = max(from.opens[receiving], end), max(*other, end)
	}
	if c.metered {
		from.spend(data, begin, end)
	}
	if c.inOrder && c.activity == sending {
		if from.sent = max(from.sent, end); c.lastSend {
			from.spend(data, from.sent, from.sent)
		}
	}
	return begin
}

// fits gives the first time from t on at which the share fits. All rivals with an
// earlier turn have begun by t, so the link's load only falls.
func fits(rivals []rival, share int64, t ticks) ticks {
	for {
		load, firstEnd := share, never
		for _, rival := range rivals {
			if end := *rival.end; end > t {
				load, firstEnd = load+rival.share, min(firstEnd, end)
			}
		}
		if load <= capacity {
			return t
		}
		t = firstEnd
	}
}

// spend keeps a server's time as usage.start and usage.stop would.
func (m *mixer) spend(data, begin, end ticks) {
	m.blocked += max(0, begin-max(m.since, data))
	m.busy += max(0, end-max(m.since, begin))
	m.since = max(m.since, end)
}
