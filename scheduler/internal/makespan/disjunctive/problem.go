package disjunctive

// Task is something to schedule. Head and Tail are time that must pass before
// it begins and after it ends.
type Task struct{ Head, Length, Tail int64 }

// Problem is a set of tasks and the rules between them.
type Problem struct {
	Tasks      []Task
	Precedence [][2]int32 // the first ends before the second begins; no cycles
	Resources  [][]int32  // tasks, all longer than 0, of which no two may overlap
	Lags       []Lag      // binding only through Choices
	Choices    [][]int32  // two or more Lags each, of which at least one must hold
}

// Lag says that task To begins at least Length, up to MaxDeadline, after From begins.
type Lag struct {
	From, To int32
	Length   int64
}

// Makespan gives the earliest deadline that a schedule meets.
func (p *Problem) Makespan(starts []int64) int64 {
	end := int64(0)
	for i, t := range p.Tasks {
		end = max(end, starts[i]+t.Length+t.Tail)
	}
	return end
}

// alternative is a Boolean variable: the first lag holds if it is true, and the second if not.
type alternative [2]Lag

// alternatives gives one for each of the Lags, and then one for each pair of tasks on a resource.
func (p *Problem) alternatives() []alternative {
	count := len(p.Lags)
	for _, tasks := range p.Resources {
		count += len(tasks) * (len(tasks) - 1) / 2
	}
	all := make([]alternative, 0, count)
	for _, l := range p.Lags {
		all = append(all, alternative{l, {l.To, l.From, 1 - l.Length}})
	}
	for _, tasks := range p.Resources {
		for i, a := range tasks {
			for _, b := range tasks[:i] {
				all = append(all, alternative{p.sequence(a, b), p.sequence(b, a)})
			}
		}
	}
	return all
}

func (p *Problem) sequence(first, second int32) Lag { return Lag{first, second, p.Tasks[first].Length} }
