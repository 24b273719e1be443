package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// Okabe and Ito's colours, which colour-blind readers can tell apart, and greys.
var (
	blue      = rgb(0x0072B2)
	vermilion = rgb(0xD55E00)
	green     = rgb(0x009E73)
	orange    = rgb(0xE69F00)
	purple    = rgb(0xCC79A7)
	sky       = rgb(0x56B4E9)
	yellow    = rgb(0xF0E442)

	ink    = rgb(0x1A1A1A)
	grey   = rgb(0x606060)
	silver = rgb(0xA8A8A8)
	pale   = rgb(0xE2E2E2)
	palest = rgb(0xF4F4F4)
	white  = rgb(0xFFFFFF)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xFF}
}

// tint keeps the given share of a colour, and makes the rest white.
func tint(c color.RGBA, share float64) color.RGBA {
	mix := func(v uint8) uint8 { return 0xFF - uint8(math.Round(float64(0xFF-v)*share)) }
	return color.RGBA{mix(c.R), mix(c.G), mix(c.B), 0xFF}
}

type stroke struct {
	colour color.RGBA
	width  float64
	dashes []vg.Length
}

var (
	gridLine      = stroke{colour: pale, width: 0.4}
	referenceLine = stroke{colour: ink, width: 0.6, dashes: []vg.Length{3.5, 2.5}}
	failureLine   = stroke{colour: ink, width: 0.6}
	recoveryShade = tint(orange, 0.22)
)

// look tells one series from the others in colour and also in black and white.
type look struct {
	stroke
	shape
	hollow bool
}

// shape is a regular polygon, or a star if every other corner is drawn in.
type shape struct {
	corners        int
	turn, radius   float64
	innerRadiusCut float64
}

var (
	circle   = shape{corners: 20, radius: 2.4}
	square   = shape{corners: 4, turn: math.Pi / 4, radius: 3}
	triangle = shape{corners: 3, turn: math.Pi / 2, radius: 3.3}
	diamond  = shape{corners: 4, radius: 3.1}
	wedge    = shape{corners: 3, turn: -math.Pi / 2, radius: 3.3}
	star     = shape{corners: 10, turn: math.Pi / 2, radius: 3.8, innerRadiusCut: 0.55}
)

func (s shape) around(at point) []point {
	points := make([]point, s.corners)
	for i := range points {
		radius := s.radius * (1 - s.innerRadiusCut*float64(i%2))
		sin, cos := math.Sincos(s.turn + 2*math.Pi*float64(i)/float64(s.corners))
		points[i] = point{at.x + radius*cos, at.y + radius*sin}
	}
	return points
}

// lookOf gives the look of a series. The lists differ in length, so that no two
// of the first 42 series have both colour and shape in common.
func lookOf(series int) look {
	colours := [...]color.RGBA{blue, vermilion, green, orange, purple, sky, ink}
	shapes := [...]shape{circle, square, triangle, diamond, wedge, star}
	dashes := [...][]vg.Length{nil, {5, 2}, {1.3, 1.5}, {6, 1.8, 1.3, 1.8}, {2.8, 2.8}}
	return look{
		stroke: stroke{colour: colours[series%len(colours)], width: 1.3, dashes: dashes[series%len(dashes)]},
		shape:  shapes[series%len(shapes)],
		hollow: series%2 == 1,
	}
}
