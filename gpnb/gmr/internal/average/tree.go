package average

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// EM divides the rows wherever they are dense, which in a designed experiment says nothing about a
// result. So each column also gets mixtures of its own, whose components are the leaves of a
// regression tree: they lie side by side along the few inputs on which that column depends.

// leafRows returns the number of rows above which a node is divided.
func (s *study) leafRows() int { return max(6, int(0.3*math.Pow(float64(len(s.folds[0].rows)), 0.65))) }

// specialised returns the columns that get trees: all, if memory allows, and otherwise
// those at the two ends of the table, where results are kept.
func (s *study) specialised() (columns []int) {
	const mostNumbers = 4_000_000
	d, count := s.X.Rows, len(s.Columns)
	each := len(s.folds) * (2*len(s.folds[0].rows)/s.leafRows() + 1) * d * d
	if count == 1 || d > 2*Wide || len(s.folds[0].rows) <= s.leafRows() {
		return nil
	}
	for i := range min(count, mostNumbers/each) {
		if i%4 == 3 {
			columns = append(columns, i/4)
		} else {
			columns = append(columns, count-1-i+i/4)
		}
	}
	return columns
}

// ownTeams returns the teams of column j: trees, the same trees cut shorter, and slices if it is tied. Several results
// are usually the last numbers in a table and unknown together, so each of those also gets trees that do without the later ones.
func (s *study) ownTeams(j int, ridged bool, rng *rand.Rand) (teams []*team, err error) {
	const mostResults = 4
	roots := s.forest(j, nil, rng)
	if roots == nil {
		return nil, nil
	}
	add := func(roots []*node, cut int, spare bool) {
		t := &team{column: j, spare: spare}
		for _, root := range roots {
			t.members = append(t.members, pruner{study: s, own: s.Columns[j], cut: cut, total: float64(root.rows), ridged: ridged}.mixture(root))
		}
		teams = append(teams, t)
	}
	add(roots, s.leafRows(), false)
	if short := 4 * s.leafRows(); short < roots[0].rows && len(s.Columns[j]) == 1 {
		add(roots, short, false)
	}
	later := slices.DeleteFunc(condition.Rest(len(s.Columns), nil)[j+1:], func(i int) bool { return len(s.Columns[i]) > 1 })
	if len(later) > 0 && len(later) < mostResults && len(later) < len(s.Columns)-1 {
		add(s.forest(j, later, rng), s.leafRows(), true)
	}
	if s.tied[j] {
		teams = append(teams, s.slicedTeam(j))
	}
	for _, t := range teams {
		if t.forecasts, err = s.forecast(t.members, []int{j}); err != nil {
			return nil, err
		}
	}
	return teams, nil
}

// forest grows a tree for column j on each fold, with no cut in the barred columns. It returns nil if a fold has no value of j.
func (s *study) forest(j int, barred []int, rng *rand.Rand) (roots []*node) {
	for _, f := range s.folds {
		rows := s.seenRows(j, f.rows)
		if len(rows) == 0 {
			return nil
		}
		g := grower{study: s, x: f.all, column: j, barred: barred, leaf: s.leafRows(), rng: rng, y: make([]float64, len(rows)), key: make([]float64, len(rows))}
		if len(s.Columns[j]) > 1 {
			roots = append(roots, g.byLevel(rows))
		} else {
			roots = append(roots, g.grow(rows))
		}
	}
	return roots
}

// A node is some rows, with their moments.
type node struct {
	rows     int
	mean     []float64
	cov      linalg.Matrix
	children []*node
	within   linalg.Matrix // the pruner's working memory
}

// parentOf returns the node of all the children's rows.
func parentOf(children ...*node) *node {
	d := len(children[0].mean)
	p := &node{mean: make([]float64, d), cov: linalg.NewMatrix(d, d), children: children}
	for _, c := range children {
		p.rows += c.rows
	}
	for _, c := range children {
		linalg.AddScaled(p.mean, float64(c.rows)/float64(p.rows), c.mean)
	}
	for _, c := range children {
		share, away := float64(c.rows)/float64(p.rows), slices.Clone(c.mean)
		linalg.AddScaled(away, -1, p.mean)
		linalg.AddScaled(p.cov.Data, share, c.cov.Data)
		for i, v := range away {
			linalg.AddScaled(p.cov.Row(i), share*v, away)
		}
	}
	return p
}

type grower struct {
	*study
	x            linalg.Matrix
	column, leaf int
	barred       []int
	rng          *rand.Rand
	y, key       []float64 // working memory
}

func (g *grower) leafOf(rows []int) *node {
	mean, cov := moments(pick(g.x, rows))
	return &node{rows: len(rows), mean: mean, cov: cov}
}

// byLevel gives each level of a label a leaf, which makes the mixture a discriminant analysis.
func (g *grower) byLevel(rows []int) *node {
	var leaves []*node
	for _, i := range g.Columns[g.column] {
		if own := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return g.x.At(i, row) < 0.5 }); len(own) > 0 {
			leaves = append(leaves, g.leafOf(own))
		}
	}
	return parentOf(leaves...)
}

// grow tries one random cut in each other column, and takes the one that most parts the values of its own.
func (g *grower) grow(rows []int) *node {
	if len(rows) <= g.leaf {
		return g.leafOf(rows)
	}
	n, y, key := len(rows), g.y[:len(rows)], g.key[:len(rows)]
	g.gather(y, g.Columns[g.column][0], rows)
	linalg.Affine(y, 1, y, -linalg.Sum(y)/float64(n))
	best, bestGain, bestCut := -1, 1e-12, 0.0
	for j, c := range g.Columns {
		if j == g.column || slices.Contains(g.barred, j) {
			continue
		}
		g.order(key, c, rows, y)
		cut, below, total := g.cut(key), 0, 0.0
		for i, v := range key {
			if v < cut {
				below, total = below+1, total+y[i]
			}
		}
		// A tie goes to the earlier column, so that rounding does not decide.
		if gain := total * total / float64(below*(n-below)); min(below, n-below) >= 2 && gain > bestGain*(1+1e-7) {
			best, bestGain, bestCut = j, gain, cut
		}
	}
	if best < 0 {
		return g.leafOf(rows)
	}
	g.order(key, g.Columns[best], rows, y)
	var sides [2][]int
	for i, row := range rows {
		if key[i] < bestCut {
			sides[0] = append(sides[0], row)
		} else {
			sides[1] = append(sides[1], row)
		}
	}
	return parentOf(g.grow(sides[0]), g.grow(sides[1]))
}

func (g *grower) gather(to []float64, variable int, rows []int) {
	from := g.x.Row(variable)
	for i, row := range rows {
		to[i] = from[row]
	}
}

// order sets key to what a cut in a column goes by: its numbers, or for labels the mean of y at each level.
func (g *grower) order(key []float64, c Column, rows []int, y []float64) {
	if len(c) == 1 {
		g.gather(key, c[0], rows)
		return
	}
	var scratch linalg.Scratch
	defer scratch.Release()
	clear(key)
	indicator := scratch.Vector(len(rows))
	for _, i := range c {
		g.gather(indicator, i, rows)
		if count := linalg.Sum(indicator); count > 0.5 {
			linalg.AddScaled(key, linalg.Dot(indicator, y)/count, indicator)
		}
	}
}

// cut returns a value just beside one of the middle half of the keys.
func (g *grower) cut(key []float64) float64 {
	const hair = 1e-7
	var room [24]float64
	some := room[:copy(room[:], key)] // the rows are in random order
	slices.Sort(some)
	v := some[int(float64(len(some))*(0.25+g.rng.Float64()/2))]
	if above := g.rng.IntN(2) == 0; v < some[0]+hair || above && v < some[len(some)-1]-hair {
		return v + hair
	}
	return v - hair
}

// A pruner makes a mixture of a tree, dividing no node of at most cut rows.
type pruner struct {
	*study
	own    Column
	cut    int
	total  float64
	ridged bool
}

func (p pruner) isLeaf(t *node) bool { return t.children == nil || t.rows <= p.cut }

func (p pruner) mixture(root *node) []em.Component {
	var scratch linalg.Scratch
	defer scratch.Release()
	p.pool(root, &scratch)
	return p.leaves(nil, root)
}

// pool sets the covariance within the leaves below t, and below each node on the way to them.
func (p pruner) pool(t *node, scratch *linalg.Scratch) {
	if t.within = scratch.Matrix(t.cov.Rows, t.cov.Cols); p.isLeaf(t) {
		copy(t.within.Data, t.cov.Data) // of one size, so laid out alike
		return
	}
	clear(t.within.Data)
	for _, c := range t.children {
		p.pool(c, scratch)
		linalg.AddScaled(t.within.Data, float64(c.rows)/float64(t.rows), c.within.Data)
	}
}

// leaves appends the components below t. Each node's covariance within leaves is shrunk towards
// its parent's, so a leaf borrows slopes and noise from its neighbours before it does from far away.
func (p pruner) leaves(components []em.Component, t *node) []em.Component {
	const parentRows = 4 // what the parent's covariance is worth
	n := float64(t.rows)
	if !p.isLeaf(t) {
		linalg.AddScaled(t.within.Data, 1/n, t.cov.Data) // so that leaves on single levels of an input still know the slope between them
		for _, c := range t.children {
			own := float64(c.rows) / float64(c.rows+parentRows)
			linalg.Affine(c.within.Data, own, c.within.Data, 0)
			linalg.AddScaled(c.within.Data, 1-own, t.within.Data)
			components = p.leaves(components, c)
		}
		return components
	}
	ridge := make([]float64, len(t.mean))
	for i := range ridge {
		if p.ridged && !slices.Contains(p.own, i) {
			ridge[i] = t.within.At(i, i)/(n+5) + 0.05/p.total
		}
	}
	cov := p.ridge(ridge)
	linalg.AddScaled(cov.Data, 1, t.within.Data)
	return append(components, em.Component{Weight: n / p.total, Mean: t.mean, Cov: floored(cov)})
}
