package model

import (
	"math"
	"math/bits"
)

// inputSizes gives each service's input size: δ₀ times the selectivity of each
// ancestor, counted once. A service takes what its deepest parent sends, times
// the ancestors that only its other parents bring.
func (o *outline) inputSizes() []float64 {
	n := len(o.Services)
	depth, deepest := make([]int, n), make([]int, n)
	hasJoin := false
	for _, s := range o.order {
		deepest[s] = -1
		hasJoin = hasJoin || len(o.parents.of(s)) > 1
		for _, p := range o.parents.of(s) {
			if depth[p] >= depth[s] {
				depth[s], deepest[s] = depth[p]+1, p
			}
		}
	}
	products := make([]product, n)
	for s := range products {
		products[s] = product{mantissa: 1}
	}
	if hasJoin {
		o.multiplySideAncestors(products, deepest)
	}
	sizes := make([]float64, n)
	for _, s := range o.order {
		if p := deepest[s]; p >= 0 {
			products[s].multiply(products[p])
			products[s].multiply(newProduct(o.selectivity(p)))
		} else {
			products[s] = newProduct(valueOr(o.InputSize, 1))
		}
		sizes[s] = math.Ldexp(products[s].mantissa, products[s].exponent)
	}
	return sizes
}

func (o *outline) selectivity(s int) float64 { return valueOr(o.Services[s].Selectivity, 1) }

// multiplySideAncestors multiplies each service's product by the selectivities
// of the ancestors that do not reach it through its deepest parent. It follows
// 64 filters at a time as a bit mask, so memory stays linear in the graph.
func (o *outline) multiplySideAncestors(products []product, deepest []int) {
	n := len(o.order)
	rank := make([]int, n)
	var filters []int // by rank
	for r, s := range o.order {
		rank[s] = r
		if o.selectivity(s) != 1 && len(o.children.of(s)) > 0 {
			filters = append(filters, r)
		}
	}
	parents := newAdjacency(n, len(o.ends), func(e int) (int, int) { return rank[o.ends[e][1]], rank[o.ends[e][0]] })
	mainParent := make([]int, n)
	for r, s := range o.order {
		mainParent[r] = rank[max(deepest[s], 0)]
	}
	reached := make([]uint64, n) // the batch's filters at or above each rank
	var factors [64]product
	for len(filters) > 0 {
		batch := filters[:min(len(factors), len(filters))]
		filters = filters[len(batch):]
		clear(reached)
		for bit, r := range batch {
			reached[r], factors[bit] = 1<<bit, newProduct(o.selectivity(o.order[r]))
		}
		for r := batch[0] + 1; r < n; r++ {
			var above uint64
			for _, p := range parents.of(r) {
				above |= reached[p]
			}
			reached[r] |= above
			for side := above &^ reached[mainParent[r]]; side != 0; side &= side - 1 {
				products[o.order[r]].multiply(factors[bits.TrailingZeros64(side)])
			}
		}
	}
}

// product is mantissa × 2^exponent. A long run of filters would underflow a
// float64 to 0, and the expanders after them could never bring it back.
type product struct {
	mantissa float64
	exponent int
}

func newProduct(x float64) product {
	mantissa, exponent := math.Frexp(x)
	return product{mantissa, exponent}
}

func (p *product) multiply(factor product) {
	p.mantissa *= factor.mantissa
	p.exponent += factor.exponent
	if p.mantissa < 0x1p-256 {
		p.mantissa *= 0x1p256
		p.exponent -= 256
	}
}
