package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const axisPadding = 4

// axes draws the axes inside an area, and gives the box that is left for data.
// A scale without ticks gets no axis.
func (p *pen) axes(area box, x, y scale) box {
	frame := plot.New()
	frame.BackgroundColor = nil
	p.setAxis(&frame.X, x, area.width())
	p.setAxis(&frame.Y, y, area.height())
	// gonum's own alignment leaves tick labels a little high.
	frame.X.Tick.Label.YAlign, frame.Y.Tick.Label.YAlign = -1.1, -0.56
	canvas := draw.Canvas{Canvas: p.canvas, Rectangle: vg.Rectangle{Min: area.at(0, 0).vg(), Max: area.at(1, 1).vg()}}
	frame.Draw(canvas)
	data := frame.DataCanvas(canvas)
	return box{data.Min.X.Points(), data.Min.Y.Points(), data.Max.X.Points(), data.Max.Y.Points()}
}

func (p *pen) setAxis(a *plot.Axis, s scale, length float64) {
	a.Min, a.Max, a.Padding = 0, 1, axisPadding
	a.Label.Text, a.Label.Padding = p.fit(s.label, bodyText, length), 3
	a.Label.TextStyle.Font, a.Label.TextStyle.Color, a.Label.TextStyle.Handler = bodyText.font(), ink, p.typesetter
	a.Tick.Label.Font, a.Tick.Label.Color, a.Tick.Label.Handler = smallText.font(), ink, p.typesetter
	a.Tick.Marker, a.Tick.Length = plot.ConstantTicks(s.ticks), 3.5
	a.LineStyle = draw.LineStyle{Color: ink, Width: 0.6}
	a.Tick.LineStyle = a.LineStyle
	if len(s.ticks) == 0 {
		a.LineStyle, a.Padding = draw.LineStyle{Color: white}, 0
	}
}
