package slurm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Array is a job array to submit.
type Array struct {
	Tasks     []int    // rising
	Logs      string   // the folder for the tasks' output
	Options   []string // the user's, for sbatch
	Script    string
	Arguments []string // of the script
}

// Job is a submitted array.
type Job struct {
	ID      string `json:"id"`
	Cluster string `json:"cluster"` // "" is the default one
	// Mark is a part of the job's command. Slurm reuses ids, and a job without it is someone else's.
	Mark string `json:"mark"`
}

// CheckOptions refuses the options of sbatch that would defeat following the array.
func CheckOptions(options []string) error {
	for _, option := range options {
		name, _, _ := strings.Cut(option, "=")
		switch {
		case name == "--array" || strings.HasPrefix(name, "-a"):
			return errors.New("the sweep sets sbatch's --array itself; give its size with --tasks")
		case slices.Contains([]string{"--wrap", "--wait", "-W", "--test-only", "--quiet", "-Q"}, name):
			return fmt.Errorf("a sweep cannot follow a job submitted with %s", name)
		}
	}
	if len(options) > 0 && !strings.HasPrefix(options[0], "-") {
		return fmt.Errorf("%q is no option of sbatch", options[0])
	}
	return nil
}

// MostTasks gives the size of the largest array that the cluster takes. Where
// scontrol does not tell, it is Slurm's default.
func MostTasks(ctx context.Context) int {
	most := 1001
	config, _ := call(ctx, "scontrol", "show", "config")
	if found := regexp.MustCompile(`(?m)^MaxArraySize\s*=\s*(\d{1,9})`).FindStringSubmatch(config); found != nil {
		most, _ = strconv.Atoi(found[1])
	}
	if found := regexp.MustCompile(`(?i)max_array_tasks=(\d{1,9})`).FindStringSubmatch(config); found != nil {
		tasks, _ := strconv.Atoi(found[1])
		most = min(most, tasks)
	}
	return most
}

// Submit calls sbatch. The user's options come after the name and the output, and so may replace them.
func Submit(ctx context.Context, a Array, mark string) (Job, error) {
	if strings.Contains(a.Logs, `\`) {
		return Job{}, fmt.Errorf("%s has a backslash in it, which Slurm drops from the path of a task's output", a.Logs)
	}
	output := strings.ReplaceAll(a.Logs, "%", "%%") + "/%A_%a.log"
	reply, err := call(ctx, "sbatch", slices.Concat(
		[]string{"--job-name=streamsim", "--output=" + output}, a.Options,
		[]string{"--parsable", "--array=" + ranges(a.Tasks), a.Script}, a.Arguments)...)
	if err != nil {
		return Job{}, err
	}
	// A site's wrapper may print more than the line of --parsable.
	found := regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`).FindStringSubmatch(reply)
	if found == nil {
		return Job{}, fmt.Errorf("sbatch gave no job id, but %.200q", reply)
	}
	return Job{ID: found[1], Cluster: found[2], Mark: mark}, nil
}

// ranges gives "0-3,7".
func ranges(tasks []int) string {
	var parts []string
	for first := 0; first < len(tasks); {
		last := first
		for last+1 < len(tasks) && tasks[last+1] == tasks[last]+1 {
			last++
		}
		part := strconv.Itoa(tasks[first])
		if last > first {
			part += "-" + strconv.Itoa(tasks[last])
		}
		parts, first = append(parts, part), last+1
	}
	return strings.Join(parts, ",")
}

// States counts a job's tasks by state. A pending state carries its reason, as in "PENDING (Resources)".
type States map[string]int

// ended are the final states in squeue(1). In any other, a task may yet run.
var ended = []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"}

// Active reports whether some task has not ended.
func (s States) Active() bool {
	for state := range s {
		if !slices.Contains(ended, state) {
			return true
		}
	}
	return false
}

// String gives "2 completed, 1 running".
func (s States) String() string {
	var parts []string
	for _, state := range slices.Sorted(maps.Keys(s)) {
		name, reason, _ := strings.Cut(state, " ")
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%d %s %s", s[state], strings.ToLower(name), reason)))
	}
	return strings.Join(parts, ", ")
}

// States asks squeue. A job that Slurm has forgotten has none.
func (j Job) States(ctx context.Context) (States, error) {
	reply, err := call(ctx, "squeue", j.on("--noheader", "--array", "--all", "--states=all", "--jobs="+j.ID, "--format=%T|%r|%o")...)
	if err != nil && !strings.Contains(err.Error(), "Invalid job id") {
		return nil, err
	}
	states := States{}
	for line := range strings.Lines(reply) {
		fields := strings.SplitN(line, "|", 3)
		if len(fields) < 3 || !strings.Contains(fields[2], j.Mark) {
			continue
		}
		state := fields[0]
		if state == "PENDING" && fields[1] != "None" {
			state += " (" + fields[1] + ")"
		}
		states[state]++
	}
	return states, nil
}

// Cancel ends every task of the job.
func (j Job) Cancel(ctx context.Context) error {
	_, err := call(ctx, "scancel", j.on(j.ID)...)
	return err
}

func (j Job) on(arguments ...string) []string {
	if j.Cluster == "" {
		return arguments
	}
	return append([]string{"--clusters=" + j.Cluster}, arguments...)
}

func call(ctx context.Context, program string, arguments ...string) (string, error) {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, arguments...)
	// A user's defaults could hide the job from squeue, or make sbatch wait.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "SQUEUE_") || strings.HasPrefix(variable, "SCANCEL_") || strings.HasPrefix(variable, "SBATCH_WAIT=")
	})
	reply, err := command.Output()
	if failure, ran := errors.AsType[*exec.ExitError](err); ran {
		return "", fmt.Errorf("%s failed (%w): %s", program, err, strings.TrimSpace(string(failure.Stderr)))
	} else if err != nil {
		return "", fmt.Errorf("cannot call Slurm: %w", err)
	}
	return string(reply), nil
}
