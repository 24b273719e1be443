package sim

type health struct{}
type recovery struct{ restarts []int }

func (t *task) held() bool           { return false }
func (r *recovery) finished(*task)   {}
func (r *recovery) recycle(*task)    {}
func (r *recovery) ring()            {}
func (r *recovery) nextAlarm() ticks { return never }
