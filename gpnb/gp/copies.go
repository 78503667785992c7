package gp

import (
	"fmt"

	"github.com/gpnb/gpnotes/gpnb/internal/condition"
	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
	"github.com/gpnb/gpnotes/gpnb/internal/schema"
)

// withoutCopies returns s less the rows that repeat an earlier one in inputs and
// value, if they look like clerical copies: repeated inputs hardly ever have another
// value. Two rows that agree exactly are likelier the less noise there is, without
// limit, so a few could make a model of measurements pass through them all.
// Two values on a limit agree as a matter of course, and so are no sign of copying.
func (s sample) withoutCopies(limits link) sample {
	names := s.x.Names()
	x := linalg.NewMatrix(len(names), len(s.y))
	for j, name := range names {
		values, _, _ := schema.Column{Name: name, Kind: s.x.Kind(name)}.Encode(s.x) // reading s has checked them
		copy(x.Row(j), values)
	}
	d := &data{points: gram.NewPoints(x, gram.Channel{}), y: s.y}
	var copies []int
	sites, differing, site, last := 0, 0, make([]int, d.len()), 0
	d.twins(condition.Rest(d.len(), nil), func(i, j int) {
		if d.y[i] == d.y[j] {
			if copies = append(copies, j); limits.isLimit(d.y[i]) {
				return
			}
		}
		if site[i] == 0 && site[j] == 0 {
			sites++
		}
		if site[i], site[j] = sites, sites; d.y[i] != d.y[j] && last != sites {
			differing, last = differing+1, sites
		}
	})
	if len(copies) == 0 || sites == 0 || 10*differing > sites {
		return s
	}
	return s.without(copies, fmt.Sprintf("Left out as exact copies of others, which would have hidden the noise: %s.", counted(len(copies), "row")))
}
