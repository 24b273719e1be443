package main

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/scenarios"
)

// onTerminal reports whether a person is watching standard error.
func (a *app) onTerminal() bool {
	file, isFile := a.stderr.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// watch shows a spinner on a terminal once work on the scenario has taken a
// while, with the planner's best value so far. The caller must call stop.
func (a *app) watch(s *scenarios.Scenario, activity string) (stop func()) {
	if !a.onTerminal() {
		return func() {}
	}
	var status atomic.Pointer[string]
	status.Store(&activity)
	style := units.Style{InSeconds: s.InSeconds}
	s.Planning.Progress = func(best, bound float64) {
		status.Store(new(fmt.Sprintf("%s: best plan %s, bound %s", activity, style.Time(best), style.Time(bound))))
	}
	done, gone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(gone)
		a.spin(&status, done)
	}()
	return func() {
		close(done)
		<-gone
	}
}

func (a *app) spin(status *atomic.Pointer[string], done <-chan struct{}) {
	const patience, refresh = 500 * time.Millisecond, 100 * time.Millisecond
	select {
	case <-done:
		return
	case <-time.After(patience):
	}
	spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(a.stderr),
		progressbar.OptionSpinnerType(9), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	for {
		spinner.Describe(*status.Load())
		select {
		case <-done:
			_ = spinner.Finish() // a terminal that takes no output cannot be told so
			return
		case <-time.After(refresh):
		}
	}
}

// compute does one of a scenario's jobs, with progress on a terminal.
func compute[Result any](a *app, cmd *cobra.Command, s *scenarios.Scenario, job func(context.Context) (*Result, error)) (*Result, error) {
	defer a.watch(s, cmd.Name())()
	result, err := job(cmd.Context())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	return result, nil
}
