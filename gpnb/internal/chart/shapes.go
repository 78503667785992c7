package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Shape is something drawn in a panel. Its slices are never changed.
type Shape interface {
	measure(x, y *extent)
	draw(f *frame, s Style)
	// key draws the sample for the legend.
	key(c draw.Canvas, s Style)
}

// Line joins points in order. It breaks where a point cannot be drawn.
type Line struct {
	X, Y   []float64
	Breaks []int // rising indices of further points that are not joined to the one before
	Inset  bool  // its ends keep clear of the frame, where they would look cut off
}

const lineWidth = 1.8

func (l Line) measure(x, y *extent) {
	for i, v := range l.X {
		if x.shows(v) && drawable(l.Y[i], y.log) {
			x.touch(v)
			y.pad(l.Y[i])
			if l.Inset {
				x.pad(v)
			}
		}
	}
}

func (l Line) draw(f *frame, s Style) {
	var runs [][]vg.Point
	var alone []vg.Point
	cuts := slices.Concat([]int{0}, l.Breaks, []int{len(l.X)})
	for i := range cuts[1:] {
		x, y := l.X[cuts[i]:cuts[i+1]], l.Y[cuts[i]:cuts[i+1]]
		f.eachRun(x, [][]float64{y}, func(from, to int) {
			if run := f.place(x[from:to], y[from:to]); len(run) == 1 {
				alone = append(alone, run[0])
			} else {
				runs = append(runs, thin(run))
			}
		})
	}
	f.strokeMany(s.line(lineWidth), runs)
	f.dots(alone, s, lineWidth)
}

func (Line) key(c draw.Canvas, s Style) {
	c.StrokeLine2(s.line(lineWidth), c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
}

// Loop is a closed curve, such as an ellipse.
type Loop struct {
	X, Y []float64
	Tint float64 // the opacity of its inside
}

// Ellipse returns the points at Mahalanobis distance r from the mean of a normal
// distribution with the given variances and covariance.
func Ellipse(meanX, meanY, varX, varY, cov, r float64) Loop {
	const n = 96
	sdX, sdY := math.Sqrt(max(varX, 0)), math.Sqrt(max(varY, 0))
	phase := math.Pi / 2
	if sdX > 0 && sdY > 0 {
		phase = math.Acos(max(-1, min(1, cov/sdX/sdY)))
	}
	l := Loop{X: make([]float64, n+1), Y: make([]float64, n+1)}
	for i := range l.X {
		t := 2 * math.Pi * float64(i%n) / n
		l.X[i], l.Y[i] = meanX+r*sdX*math.Cos(t+phase/2), meanY+r*sdY*math.Cos(t-phase/2)
	}
	return l
}

func (l Loop) measure(x, y *extent) {
	x.pad(l.X...)
	y.pad(l.Y...)
}

func (l Loop) draw(f *frame, s Style) {
	outline := thin(f.place(l.X, l.Y))
	if l.Tint > 0 {
		f.FillPolygon(Style{Series: s.Series, Color: s.Color}.paint(l.Tint), f.ClipPolygonXY(outline))
	}
	f.strokeMany(s.line(1.5), [][]vg.Point{outline})
}

func (l Loop) key(c draw.Canvas, s Style) {
	sample := Ellipse(0.5, 0.5, 1, 1, 0.3, 0.45)
	sample.Tint = l.Tint
	sample.draw(unitFrame(c), s)
}

// Band is the area between two curves.
type Band struct {
	X, Low, High []float64
	Inside       float64 // the opacity of a wider band around this one, which its key has to match
}

const bandOpacity = 0.2

func (b Band) measure(x, y *extent) {
	for i, v := range b.X {
		if x.shows(v) {
			x.touch(v)
			y.pad(b.Low[i], b.High[i])
		}
	}
}

func (b Band) draw(f *frame, s Style) {
	edges := [][]float64{b.Low, b.High}
	if f.logY {
		edges = edges[1:] // a band may reach down out of sight
	}
	var runs [][]vg.Point
	f.eachRun(b.X, edges, func(from, to int) {
		low, high := f.place(b.X[from:to], b.Low[from:to]), f.place(b.X[from:to], b.High[from:to])
		if len(low) == 1 {
			f.strokeMany(draw.LineStyle{Color: s.paint(bandOpacity), Width: 8}, [][]vg.Point{{low[0], high[0]}})
			return
		}
		high = thin(high)
		slices.Reverse(high)
		runs = append(runs, append(thin(low), high...))
	})
	f.fillMany(s.paint(bandOpacity), runs)
}

func (b Band) key(c draw.Canvas, s Style) {
	c.SetColor(s.paint(1 - (1-bandOpacity)*(1-b.Inside)))
	c.Fill(c.Path())
}

// Bars is a histogram: Heights[i] stands between Edges[i] and Edges[i+1].
type Bars struct{ Edges, Heights []float64 }

const barOpacity = 0.35

func (b Bars) measure(x, y *extent) {
	x.pad(b.Edges...)
	y.pad(b.Heights...)
	y.touch(0)
}

func (b Bars) draw(f *frame, s Style) {
	var bars [][]vg.Point
	for i, h := range b.Heights {
		if h == 0 || !drawable(h, f.logY) {
			continue
		}
		foot, top := f.at(b.Edges[i], 0), f.at(b.Edges[i+1], h)
		if top.X-foot.X > 5 {
			foot.X, top.X = foot.X+0.5, top.X-0.5
		}
		bars = append(bars, []vg.Point{foot, {X: top.X, Y: foot.Y}, top, {X: foot.X, Y: top.Y}})
	}
	f.fillMany(s.paint(barOpacity), bars)
}

func (Bars) key(c draw.Canvas, s Style) {
	c.SetColor(s.paint(barOpacity))
	c.Fill(c.Path())
}

// Rule marks a value, or the values From to To, right across the panel.
type Rule struct {
	Vertical bool
	From, To float64
}

func (r Rule) measure(x, y *extent) {
	if r.Vertical {
		y = x
	}
	y.pad(r.From, r.To)
}

func (r Rule) draw(f *frame, s Style) {
	a, b := f.at(r.From, r.From), f.at(r.To, r.To)
	if r.Vertical {
		a.Y, b.Y = f.Min.Y, f.Max.Y
	} else {
		a.X, b.X = f.Min.X, f.Max.X
	}
	if r.From == r.To {
		f.strokeMany(s.line(1.2), [][]vg.Point{{a, b}})
		return
	}
	f.fillMany(s.paint(bandOpacity), [][]vg.Point{{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}}})
}

func (r Rule) key(c draw.Canvas, s Style) {
	if r.From != r.To {
		Band{}.key(c, s)
		return
	}
	Rule{From: 0.5, To: 0.5}.draw(unitFrame(c), s)
}

// Note is a text beside a point, on the side where there is room.
type Note struct {
	X, Y float64
	Text string
}

func (n Note) measure(x, y *extent) {
	x.pad(n.X)
	y.pad(n.Y)
}

func (n Note) draw(f *frame, s Style) {
	at, style := f.at(n.X, n.Y), textStyle(keySize, s.paint(1))
	if !f.Contains(at) {
		return
	}
	offset := vg.Point{X: 5, Y: 3}
	if at.X+offset.X+style.Width(n.Text) > f.Max.X {
		offset.X, style.XAlign = -offset.X, text.XRight
	}
	if at.Y+offset.Y+style.Height(n.Text) > f.Max.Y {
		offset.Y, style.YAlign = -offset.Y, text.YTop
	}
	box := style.Rectangle(n.Text).Add(at.Add(offset)).Add(vg.Point{Y: descent * keySize})
	f.SetColor(Style{Color: White}.paint(0.7))
	f.Fill(box.Path())
	f.FillText(style, at.Add(offset), n.Text)
}

func (Note) key(draw.Canvas, Style) {}

// Foreign is one of gonum's plotters, which has a style of its own.
type Foreign struct{ plot.Plotter }

func (g Foreign) measure(x, y *extent) {
	if r, ok := g.Plotter.(plot.DataRanger); ok {
		left, right, bottom, top := r.DataRange()
		x.pad(left, right)
		y.pad(bottom, top)
	}
}

func (g Foreign) draw(f *frame, _ Style) { g.Plot(f.Canvas, f.plot) }

func (g Foreign) key(c draw.Canvas, _ Style) {
	if t, ok := g.Plotter.(plot.Thumbnailer); ok {
		t.Thumbnail(&c)
	}
}

// Rug marks values along the foot of the panel.
type Rug struct{ X []float64 }

func (r Rug) measure(x, _ *extent) { x.touch(r.X...) }

func (r Rug) draw(f *frame, s Style) {
	taken := map[vg.Length]bool{}
	var ticks [][]vg.Point
	for _, v := range r.X {
		if x := whole(f.at(v, 1).X); !taken[x] && f.ContainsX(x) {
			taken[x] = true
			ticks = append(ticks, []vg.Point{{X: x, Y: f.Min.Y}, {X: x, Y: f.Min.Y + 6}})
		}
	}
	f.strokeMany(draw.LineStyle{Color: s.paint(0.5), Width: 1}, ticks)
}

func (Rug) key(c draw.Canvas, s Style) {
	c.Min.Y += 2
	Rug{[]float64{0.1, 0.25, 0.6, 0.85}}.draw(unitFrame(c), s)
}

// Room draws nothing, but makes the x axis reach some values.
type Room struct{ X []float64 }

func (r Room) measure(x, _ *extent) { x.touch(r.X...) }
func (Room) draw(*frame, Style)     {}
func (Room) key(draw.Canvas, Style) {}
