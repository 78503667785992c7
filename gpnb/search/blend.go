package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// blend is some inputs that add up to a total, such as the fractions of a recipe.
type blend struct {
	names []string
	total float64
}

// sumSlack is how far, as a share of their total, fractions that were rounded may be from it.
const sumSlack = 0.011

func (b blend) String() string {
	return fmt.Sprintf("%s = %.6g", strings.Join(b.names, " + "), b.total)
}

func (b blend) holds(row table.Row) bool {
	sum := 0.0
	for _, name := range b.names {
		sum += row.Num(name)
	}
	return math.Abs(sum-b.total) <= sumSlack*math.Abs(b.total)
}

// keep makes the space hold to a blend, which must share no input with another.
func (sp *space) keep(b blend) error {
	var least, most float64
	for _, name := range b.names {
		r := sp.box[slices.Index(sp.inputs, name)]
		least, most = least+r.lo, most+r.hi
	}
	if rounding := 1e-12 * math.Abs(b.total); b.total < least-rounding || b.total > most+rounding {
		return fmt.Errorf("%v cannot hold: within the bounds the sum runs from %.6g to %.6g", b, least, most)
	}
	sp.blends = append(sp.blends, b)
	return nil
}

// balance returns a point of the unit cube with the parts of each blend moved alike until they add up.
func (sp *space) balance(u []float64) []float64 {
	u = slices.Clone(u)
	for _, b := range sp.blends {
		parts := make([]int, len(b.names))
		for k, name := range b.names {
			parts[k] = slices.Index(sp.inputs, name)
		}
		lo, hi := -1.0, 1.0
		for range 56 { // bisection, down to the last bit
			shift, sum := (lo+hi)/2, 0.0
			for _, j := range parts {
				sum += sp.box[j].at(u[j] + shift)
			}
			if sum < b.total {
				lo = shift
			} else {
				hi = shift
			}
		}
		for _, j := range parts {
			u[j] += hi
		}
	}
	return u
}

// keepBlendsOf holds the space to the blends of the experiments made, which a process knows nothing of.
// An input closes a blend if its regression on those before it has slopes of −1.
func (sp *space) keepBlendsOf(tried *table.Table) error {
	var before []string
	for _, name := range sp.inputs {
		if r := rangeOf(tried.View(name)); r.lo == r.hi || inBlend(sp.blends, name) {
			continue
		}
		b, ok := closingBlend(tried, before, name)
		if !ok {
			before = append(before, name)
			continue
		}
		if err := sp.keep(b); err != nil {
			return fmt.Errorf("in the data, %w", err)
		}
		sp.note("In the data %v, and so it is here.", b)
		before = slices.DeleteFunc(before, func(name string) bool { return slices.Contains(b.names, name) })
	}
	return nil
}

func inBlend(blends []blend, name string) bool {
	return slices.ContainsFunc(blends, func(b blend) bool { return slices.Contains(b.names, name) })
}

func closingBlend(tried *table.Table, before []string, last string) (b blend, ok bool) {
	const spareRows, mostRows = 3, 500 // the first, so that no sum is constant by chance
	if len(before) == 0 || tried.Len() < len(before)+1+spareRows {
		return b, false
	}
	x := tried.Select(append(slices.Clip(before), last)...).Head(max(mostRows, 2*len(before)))
	design, scales := mat.NewDense(x.Len(), len(before), nil), make([]float64, len(before))
	for j, name := range before {
		column := centred(x.Col(name))
		scales[j] = cmp.Or(floats.Norm(column, 2), 1)
		design.SetCol(j, floats.ScaleTo(column, 1/scales[j], column))
	}
	var svd mat.SVD
	if !svd.Factorize(design, mat.SVDThin) || svd.Rank(1e-9) == 0 {
		return b, false
	}
	var slopes mat.VecDense
	svd.SolveVecTo(&slopes, mat.NewVecDense(x.Len(), centred(x.Col(last))), svd.Rank(1e-9))

	sums, least := tried.Col(last), stat.StdDev(tried.View(last), nil)
	for j, name := range before {
		if math.Abs(slopes.AtVec(j)/scales[j]+1) < 0.1 {
			b.names, least = append(b.names, name), min(least, stat.StdDev(tried.View(name), nil))
			floats.Add(sums, tried.View(name))
		}
	}
	slices.Sort(sums)
	b.names, b.total = append(b.names, last), sums[len(sums)/2]
	return b, stat.StdDev(sums, nil) < 0.1*least && sums[len(sums)-1]-sums[0] <= 2*sumSlack*math.Abs(b.total)
}

func centred(values []float64) []float64 {
	floats.AddConst(-stat.Mean(values, nil), values)
	return values
}
