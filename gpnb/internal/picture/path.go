package picture

import (
	"math"

	"gonum.org/v1/plot/vg"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(s float64) point { return point{p.x * s, p.y * s} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }

// finite reports whether p is near enough to the page to be drawn.
func (p point) finite() bool { return math.Abs(p.x) < 1e5 && math.Abs(p.y) < 1e5 }

func between(p, q point, t float64) point { return p.plus(q.minus(p).times(t)) }

// A polyline is closed if it ends where it starts.
type polyline []point

// affine maps (x, y) to (ax + cy + e, bx + dy + f), as in SVG.
type affine struct{ a, b, c, d, e, f float64 }

func translation(to vg.Point) affine { return affine{a: 1, d: 1, e: float64(to.X), f: float64(to.Y)} }

func (m affine) apply(p point) point {
	return point{m.a*p.x + m.c*p.y + m.e, m.b*p.x + m.d*p.y + m.f}
}

func (m affine) place(p vg.Point) point { return m.apply(point{float64(p.X), float64(p.Y)}) }

// after returns the map that applies n and then m.
func (m affine) after(n affine) affine {
	origin := m.apply(point{n.e, n.f})
	return affine{m.a*n.a + m.c*n.b, m.b*n.a + m.d*n.b, m.a*n.c + m.c*n.d, m.b*n.c + m.d*n.d, origin.x, origin.y}
}

func (m affine) scale() float64 { return math.Sqrt(math.Abs(m.a*m.d - m.b*m.c)) }

// flatten places a path on the page, with its curves as short straight pieces.
func flatten(path vg.Path, m affine) []polyline {
	var lines []polyline
	var line polyline
	finish := func() {
		if len(line) > 1 {
			lines = append(lines, line)
		}
		line = nil
	}
	add := func(points ...point) {
		for _, p := range points {
			if p.finite() && (len(line) == 0 || p != line[len(line)-1]) {
				line = append(line, p)
			}
		}
	}
	for _, c := range path {
		switch {
		case c.Type == vg.MoveComp:
			finish()
			add(m.place(c.Pos))
		case c.Type == vg.LineComp:
			add(m.place(c.Pos))
		case c.Type == vg.ArcComp:
			for _, p := range arc(point{float64(c.Pos.X), float64(c.Pos.Y)}, float64(c.Radius), c.Start, c.Angle) {
				add(m.apply(p))
			}
		case len(line) == 0:
		case c.Type == vg.CurveComp:
			controls := []point{line[len(line)-1]}
			for _, p := range c.Control {
				controls = append(controls, m.place(p))
			}
			add(bezier(append(controls, m.place(c.Pos)))...)
		case c.Type == vg.CloseComp:
			add(line[0])
		}
	}
	finish()
	return lines
}

// steps is the number of straight pieces that follow a curve of some length closely enough.
func steps(length float64) int {
	if !(length < 1e4) {
		return 200
	}
	return 2 + int(3*math.Sqrt(length))
}

func arc(centre point, radius, start, angle float64) polyline {
	n := steps(math.Abs(radius * angle))
	line := make(polyline, n+1)
	for i := range line {
		sin, cos := math.Sincos(start + angle*float64(i)/float64(n))
		line[i] = centre.plus(point{cos, sin}.times(radius))
	}
	return line
}

// bezier follows a quadratic or cubic curve by de Casteljau's rule, leaving out its start.
func bezier(controls []point) polyline {
	length := 0.0
	for i := range controls[1:] {
		length += controls[i+1].minus(controls[i]).length()
	}
	line := make(polyline, steps(length))
	for i := range line {
		var p [4]point
		for n := copy(p[:], controls) - 1; n > 0; n-- {
			for j := range n {
				p[j] = between(p[j], p[j+1], float64(i+1)/float64(len(line)))
			}
		}
		line[i] = p[0]
	}
	return line
}

// equalCircles returns the centres and radius of a path made only of whole
// circles of one size, and nothing for any other path.
func equalCircles(path vg.Path, m affine) (centres []point, radius float64) {
	if len(path)%3 != 0 || len(path) == 0 {
		return nil, 0
	}
	for i := 0; i < len(path); i += 3 {
		c := path[i+1]
		if path[i].Type != vg.MoveComp || c.Type != vg.ArcComp || path[i+2].Type != vg.CloseComp ||
			c.Angle != 2*math.Pi || c.Radius != path[1].Radius {
			return nil, 0
		}
		if centre := m.place(c.Pos); centre.finite() {
			centres = append(centres, centre)
		}
	}
	return centres, float64(path[1].Radius) * m.scale()
}

func (d discs) asFill() fill {
	circle := arc(point{}, d.radius, 0, 2*math.Pi)
	outline := make([]polyline, len(d.centres))
	for i, centre := range d.centres {
		outline[i] = make(polyline, len(circle))
		for j, p := range circle {
			outline[i][j] = p.plus(centre)
		}
	}
	return fill{outline, d.color}
}

// asFill returns the area that a stroke covers, with flat ends and blunt corners.
func (s stroke) asFill() fill {
	var outline []polyline
	for _, line := range s.lines {
		for _, dash := range dashed(line, s.dashes) {
			outline = append(outline, widen(dash, s.width/2))
		}
	}
	return fill{outline, s.color}
}

// dashed cuts a line by a pattern of lengths, drawn and skipped in turn.
func dashed(line polyline, pattern []float64) []polyline {
	if len(pattern) == 0 {
		return []polyline{line}
	}
	var dashes []polyline
	dash, turn, left := polyline{line[0]}, 0, pattern[0]
	for _, to := range line[1:] {
		from := dash[len(dash)-1]
		for d := to.minus(from).length(); d > left; d = to.minus(from).length() {
			from = between(from, to, left/d)
			if turn%2 == 0 {
				dashes = append(dashes, append(dash, from))
			}
			turn++
			dash, left = polyline{from}, pattern[turn%len(pattern)]
		}
		left -= to.minus(from).length()
		dash = append(dash, to)
	}
	if turn%2 == 0 {
		dashes = append(dashes, dash)
	}
	return dashes
}

// widen returns the outline of a line: out along one side and back along the other.
func widen(line polyline, half float64) polyline {
	if n := len(line); n > 3 && line[0] == line[n-1] {
		line = append(line[:n:n], line[1]) // turn the last corner too
	}
	var left, right polyline
	var before point
	for i := range line[1:] {
		along := line[i+1].minus(line[i])
		length := along.length()
		if length < 1e-9 {
			continue
		}
		normal := point{-along.y, along.x}.times(half / length)
		if cos := normal.dot(before) / (half * half); len(left) > 0 && cos > -0.1 {
			mitre := normal.plus(before).times(1 / (1 + cos))
			left[len(left)-1], right[len(right)-1] = line[i].plus(mitre), line[i].minus(mitre)
		} else {
			left, right = append(left, line[i].plus(normal)), append(right, line[i].minus(normal))
		}
		left, right = append(left, line[i+1].plus(normal)), append(right, line[i+1].minus(normal))
		before = normal
	}
	for i := len(right) - 1; i >= 0; i-- {
		left = append(left, right[i])
	}
	return left
}
