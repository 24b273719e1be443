package slurm

import "testing"

func TestRanges(t *testing.T) {
	if got := ranges([]int{0, 1, 2, 5, 7, 8}); got != "0-2,5,7-8" {
		t.Error(got)
	}
}

func TestOnlyFinalStatesEndAJob(t *testing.T) {
	for state, active := range map[string]bool{
		"PENDING (Resources)": true, "COMPLETING": true, "REQUEUED": true, "SUSPENDED": true, "A_LATER_RELEASES_STATE": true,
		"TIMEOUT": false, "NODE_FAIL": false, "OUT_OF_MEMORY": false,
	} {
		if (States{"COMPLETED": 3, state: 1}).Active() != active {
			t.Errorf("%s: want active = %v", state, active)
		}
	}
}
