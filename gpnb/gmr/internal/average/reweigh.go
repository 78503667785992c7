package average

import (
	"math"

	"github.com/gpnb/gpnotes/gpnb/gmr/internal/em"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// Reweigh finds the teams' weights and widenings for predicting one column from only some of the
// others. A team that was best with every column to go on may have leant on one that is now unknown.
//
// x is the [Average.Hidden] rows, over just those variables, and each team has a member for each fold, over the same.
// Rows with gaps have no say; it returns nil if they are most.
func Reweigh(teams [][][]em.Component, x linalg.Matrix, column Column) (weights, widening []float64, err error) {
	s := &study{Data: Data{X: x.Clone(), Columns: []Column{column}}, hidden: x.Cols}
	all, point, gappy := x.Clone(), make([]float64, x.Rows), 0
	for row := range x.Cols {
		if math.IsNaN(linalg.Sum(x.Col(point, row))) {
			gappy++
			s.X.Set(column[0], row, math.NaN())
			for i := range point {
				all.Set(i, row, 0)
			}
		}
	}
	if 4*gappy > 3*x.Cols {
		return nil, nil, nil
	}
	s.tied = []bool{s.isTied(0)}
	count := len(teams[0])
	for i := range count {
		s.folds = append(s.folds, fold{all: all, lo: i * s.hidden / count, hi: (i + 1) * s.hidden / count})
	}
	tried := make([]*team, len(teams))
	for i, members := range teams {
		tried[i] = &team{}
		if tried[i].forecasts, err = s.forecast(members, []int{0}); err != nil {
			return nil, nil, err
		}
	}
	v := weigh(tried, 1, 0)
	return v.weights, v.widening, nil
}
