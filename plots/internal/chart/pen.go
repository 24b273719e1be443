package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
)

// point is a place on the page, where y grows upwards.
type point struct{ x, y float64 }

type box struct{ left, bottom, right, top float64 }

func boxAround(at point, width, height float64) box {
	return box{at.x - width/2, at.y - height/2, at.x + width/2, at.y + height/2}
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.top - b.bottom }
func (b box) middle() point   { return b.at(0.5, 0.5) }

// at gives the point at the given shares of the width and height.
func (b box) at(x, y float64) point { return point{b.left + x*b.width(), b.bottom + y*b.height()} }

func (b box) corners() []point {
	return []point{{b.left, b.bottom}, {b.right, b.bottom}, {b.right, b.top}, {b.left, b.top}}
}

// pen measures text, and draws once it has a canvas.
type pen struct {
	*typesetter
	canvas vg.Canvas
}

func (at point) vg() vg.Point { return vg.Point{X: vg.Length(at.x), Y: vg.Length(at.y)} }

func pathThrough(points []point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	path.Move(points[0].vg())
	for _, at := range points[1:] {
		path.Line(at.vg())
	}
	return path
}

func (p *pen) fill(colour color.Color, polygon ...point) {
	path := pathThrough(polygon)
	path.Close()
	p.canvas.SetColor(colour)
	p.canvas.Fill(path)
}

func (p *pen) line(s stroke, points ...point) {
	if len(points) > 1 {
		p.stroke(s, pathThrough(points))
	}
}

func (p *pen) outline(s stroke, polygon ...point) {
	path := pathThrough(polygon)
	path.Close()
	p.stroke(s, path)
}

func (p *pen) stroke(s stroke, path vg.Path) {
	p.canvas.SetColor(s.colour)
	p.canvas.SetLineWidth(vg.Length(s.width))
	p.canvas.SetLineDash(s.dashes, 0)
	p.canvas.Stroke(path)
}

// marker leaves a hollow shape unfilled, so that a series beneath it still shows.
func (p *pen) marker(l look, at point) {
	if l.hollow {
		p.outline(stroke{colour: l.colour, width: 1}, l.around(at)...)
	} else {
		p.fill(l.colour, l.around(at)...)
	}
}

func (p *pen) cross(s stroke, at point, size float64) {
	c := boxAround(at, size, size).corners()
	p.line(s, c[0], c[2])
	p.line(s, c[1], c[3])
}

// hatch rules a box with rising lines.
func (p *pen) hatch(s stroke, b box) {
	const spacing = 3
	var path vg.Path
	for x := b.left - b.height() + spacing/2.0; x < b.right; x += spacing {
		from, to := max(x, b.left), min(x+b.height(), b.right)
		if from < to {
			path.Move(point{from, b.bottom + from - x}.vg())
			path.Line(point{to, b.bottom + to - x}.vg())
		}
	}
	if len(path) > 0 {
		p.stroke(s, path)
	}
}

// text writes one printable line, with the middle of its digits at the point's height.
func (p *pen) text(s string, style textStyle, at point) {
	// gonum puts the baseline one em less the ascent above the point.
	const aboveThePoint, halfADigit = 0.095, 0.35
	at.y -= (aboveThePoint + halfADigit) * style.size
	p.Draw(p.canvas, s, p.style(style), at.vg())
}

// paragraph writes printable lines downwards from top, and gives the height at which they end.
func (p *pen) paragraph(lines []string, style textStyle, x, top float64) float64 {
	for _, line := range lines {
		p.text(line, style, point{x, top - style.leading()/2})
		top -= style.leading()
	}
	return top
}
