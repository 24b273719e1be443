package faults

import (
	"errors"
	"fmt"
	"math"
)

// Scheme says how a shared server is divided during a recovery.
type Scheme string

const (
	// Integrated gives replays their promised share first, and regular work the rest.
	Integrated Scheme = "integrated"
	// Isolated keeps each service to its own share, for replay as for regular work.
	Isolated Scheme = "isolated"
)

// Backups says which services keep their output for replay. The zero value means
// all of them. The input from outside is always kept.
type Backups struct {
	Only     bool     // keep only the outputs of Services; with none, only the input
	Services []string // read when Only is set
}

// Recovery is how a workflow prepares for failures. Its numbers are finite and at least 0.
type Recovery struct {
	Scheme             Scheme // zero means Integrated
	Backups            Backups
	CheckpointInterval float64  // time between checkpoints; zero means that state dates from time 0
	CheckpointCost     float64  // work for one checkpoint of one service
	RestartDelay       float64  // time from a failure until replay begins
	Deadline           float64  // time that a replay should take, to derive recovery costs; zero means none
	MaxSlowdown        *float64 // limit on a server's slowdown, from 0 to 1; nil means 1
}

func (r Recovery) check() error {
	for _, field := range []struct {
		name  string
		value float64
	}{
		{"checkpoint interval", r.CheckpointInterval}, {"checkpoint cost", r.CheckpointCost},
		{"restart delay", r.RestartDelay}, {"deadline", r.Deadline},
	} {
		if !(field.value >= 0) || math.IsInf(field.value, 1) {
			return fmt.Errorf("the %s is %g; it must be finite and at least 0", field.name, field.value)
		}
	}
	switch {
	case r.Scheme != "" && r.Scheme != Integrated && r.Scheme != Isolated:
		return fmt.Errorf("unknown scheme %q; choose integrated or isolated", r.Scheme)
	case r.Deadline > 0 && r.CheckpointInterval == 0:
		return errors.New("a recovery deadline needs a checkpoint interval")
	case r.MaxSlowdown != nil && !(*r.MaxSlowdown >= 0 && *r.MaxSlowdown <= 1):
		return fmt.Errorf("the maximum slowdown is %g; it must be from 0 to 1", *r.MaxSlowdown)
	}
	return nil
}
