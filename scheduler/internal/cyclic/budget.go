package cyclic

import "context"

// budget counts the steps left to a search. A step is about one arc or matrix cell.
type budget struct {
	ctx       context.Context
	left      int64
	unchecked int64 // steps since the last look at the context
}

func newBudget(ctx context.Context, steps int64) *budget {
	if ctx.Err() != nil {
		steps = 0
	}
	return &budget{ctx: ctx, left: steps}
}

func (b *budget) spend(steps int) {
	const stepsBetweenChecks = 1 << 16
	b.left -= int64(steps)
	if b.unchecked += int64(steps); b.unchecked > stepsBetweenChecks {
		b.unchecked = 0
		if b.ctx.Err() != nil {
			b.left = 0
		}
	}
}

func (b *budget) spent() bool { return b.left <= 0 }
