package chart

import (
	"bytes"
	"image/color"
	"math"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas stands in for gonum's vgpdf, which stamps the date, garbles all but
// ASCII (so "µs"), and embeds whole fonts. It does only what a pen and an axis ask.
type pdfCanvas struct {
	vg.Canvas // nil: nothing here scales, translates or draws images
	doc       *fpdf.Fpdf
	height    float64
	embedded  map[string]bool
}

func newPDF(width, height vg.Length) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	doc.SetCreator("streamsim", false)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	return &pdfCanvas{doc: doc, height: height.Points(), embedded: map[string]bool{}}
}

func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(w.Points()) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, d := range pattern {
		dashes[i] = d.Points()
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

// SetColor takes colours as opaque, since publishers often refuse transparency.
func (c *pdfCanvas) SetColor(colour color.Color) {
	rgb := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r, g, b := int(rgb.R), int(rgb.G), int(rgb.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
}

func (c *pdfCanvas) Push()                  { c.doc.TransformBegin() }
func (c *pdfCanvas) Pop()                   { c.doc.TransformEnd() }
func (c *pdfCanvas) Rotate(radians float64) { c.doc.TransformRotate(radians*180/math.Pi, 0, c.height) }
func (c *pdfCanvas) Stroke(path vg.Path)    { c.trace(path, "D") }
func (c *pdfCanvas) Fill(path vg.Path)      { c.trace(path, "F") }

func (c *pdfCanvas) trace(path vg.Path, style string) {
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(c.at(part.Pos))
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.LineTo(c.at(part.Pos))
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	name := face.Name()
	if !c.embedded[name] {
		c.embedded[name] = true
		// A copy, because fpdf writes into the bytes that it is given.
		c.doc.AddUTF8FontFromBytes(name, "", bytes.Clone(fontFile(face.Font.Weight)))
	}
	c.doc.SetFont(name, "", face.Font.Size.Points())
	x, y := c.at(at)
	c.doc.Text(x, y, s)
}

// at turns gonum's upward y into fpdf's downward one.
func (c *pdfCanvas) at(p vg.Point) (x, y float64) { return p.X.Points(), c.height - p.Y.Points() }
