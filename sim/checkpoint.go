package sim

import (
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/model"
)

// checkpoints is the state of the rounds in which all services save, and of the
// backups that each round lets drop old data.
type checkpoints struct {
	interval   ticks
	roundAt    ticks
	roundsLeft int64
	unfinished int // checkpoints that are due or running

	oldestNeeded []int64     // by service: from where on a replay through it may need its input
	peaks        []BackupUse // by service, and last the input
}

func (r *recovery) planCheckpoints() error {
	g, interval := r.Graph, r.Recovery.CheckpointInterval
	r.checkpoints = checkpoints{roundAt: never, oldestNeeded: make([]int64, g.Len()), peaks: make([]BackupUse, g.Len()+1)}
	if interval == 0 {
		return nil
	}
	if r.checkpointTime() >= interval {
		return fmt.Errorf("a checkpoint takes %g, which leaves no time for work in a checkpoint interval of %g", r.checkpointTime(), interval)
	}
	r.interval = r.clock.up(interval)
	r.roundAt, r.roundsLeft = r.interval, r.mostRounds()
	if float64(r.count-1)*float64(r.usualGap/r.interval) > float64(r.roundsLeft) {
		return r.tooManyRounds()
	}
	if length := r.clock.down(r.checkpointTime()); length > 0 {
		op := &operation{length: duration{least: length}, work: length}
		for v := range r.services {
			r.services[v].checkpoint = r.enlist(task{
				class: checkpointClass, activity: computing, index: int32(v), op: op,
				from: &r.stations[v], sender: r.tasks[v].sender, share: whole, contested: true, metered: true, fluid: r.Placement != nil,
			})
		}
	}
	return nil
}

func (r *recovery) mostRounds() int64 {
	return checkpointsPerDataSet*r.count + spareCheckpoints/int64(len(r.ops))
}

func (r *recovery) tooManyRounds() error {
	return fmt.Errorf("a checkpoint interval of %g takes the run past its limit of %d rounds of checkpoints; lengthen the interval, or lower their cost",
		r.Recovery.CheckpointInterval, r.mostRounds())
}

// beginRound makes each service save, unless it is recovering or has had no time since it last saved.
func (r *recovery) beginRound() {
	if r.roundsLeft--; r.roundsLeft < 0 {
		r.abort(r.tooManyRounds())
	}
	r.roundAt += r.interval
	if r.unfinished > 0 {
		r.trimBackups()
	}
	for v := range r.services {
		switch state, t := &r.services[v], r.services[v].checkpoint; {
		case r.stations[v].recovering:
		case t == nil:
			state.saved = r.tasks[v].next
		case t.next == t.limit && state.savedAt < r.now:
			r.unfinished++
			t.limit, t.dataSince = t.next+1, r.now
			r.consider(t)
		}
	}
	if r.unfinished == 0 {
		r.trimBackups()
	}
}

func (r *recovery) endCheckpoint(v int) {
	r.services[v].saved, r.services[v].savedAt = r.tasks[v].next, r.now
	r.leaveRound()
}

// dropCheckpoint gives up the checkpoint that a failure has come before or cut off.
func (r *recovery) dropCheckpoint(v int) {
	if t := r.services[v].checkpoint; t != nil && t.next < t.limit {
		t.limit = t.next
		r.leaveRound()
	}
}

func (r *recovery) leaveRound() {
	if r.unfinished--; r.unfinished == 0 {
		r.trimBackups()
	}
}

// trimBackups notes what the backups hold, then lets them drop what no replay can need.
func (r *recovery) trimBackups() {
	var input BackupUse
	for _, v := range slices.Backward(r.Graph.Order()) {
		own := r.tasks[v]
		if r.analysis.IsBackup(v) {
			var kept BackupUse
			for out := own.nextOutput; out != nil; out = out.nextOutput {
				r.keep(&kept, out, own.next)
			}
			r.peaks[v].raiseTo(kept)
		}
		if first := own.nextInput; first.producer == nil {
			r.keep(&input, first, first.next)
		}
	}
	r.peaks[len(r.services)].raiseTo(input)
	for _, v := range slices.Backward(r.Graph.Order()) {
		r.oldestNeeded[v] = r.services[v].saved
		for out := r.tasks[v].nextOutput; out != nil; out = out.nextOutput {
			if out.consumer != nil && !r.analysis.IsBackup(v) {
				r.oldestNeeded[v] = min(r.oldestNeeded[v], r.oldestNeeded[out.consumer.index])
			}
		}
	}
}

// keep adds what a backup holds for one edge, of the data sets that it has produced.
func (r *recovery) keep(use *BackupUse, edge *task, produced int64) {
	if edge.consumer != nil {
		count := produced - r.oldestNeeded[edge.consumer.index]
		use.DataSets = max(use.DataSets, int(count))
		use.Size += float64(float64(count) * r.Graph.Ops()[edge.index].Size)
	}
}

func (peak *BackupUse) raiseTo(use BackupUse) {
	peak.DataSets, peak.Size = max(peak.DataSets, use.DataSets), max(peak.Size, finite(use.Size))
}

// backupUse lists the input, then each backup that has a successor.
func (r *recovery) backupUse() []BackupUse {
	r.trimBackups()
	g := r.Graph
	all := []BackupUse{r.peaks[g.Len()]}
	for v, peak := range r.peaks[:g.Len()] {
		if r.analysis.IsBackup(v) && g.Ops()[g.Out(v)[0]].To != model.Outside {
			peak.Service = g.Name(v)
			all = append(all, peak)
		}
	}
	return all
}
