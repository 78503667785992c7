package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	missingMark = "NA"

	shownDigits  = 4    // significant digits of a column's largest value
	exactDigits  = 7    // values this short, as measured data is, are shown in full
	mostDecimals = 6    // beyond this a value is written with an exponent
	largestPlain = 1e12 // and so it is from here up
)

// text returns the column's values in full, with "" where one is missing.
func (c Column) text() []string {
	switch c.kind {
	case Label:
		return slices.Clone(c.labels)
	case Date:
		return formatDates(c.values, "")
	}
	cells := make([]string, len(c.values))
	for i, v := range c.values {
		cells[i] = exact(v)
	}
	return cells
}

// exact writes the shortest text that reads back as v.
func exact(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case size != 0 && (size < 1e-5 || size >= 1e16):
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// formatNumbers rounds a column to one number of decimals, so that its digits align.
// A value that would keep fewer than two significant digits is written with an exponent.
func formatNumbers(values []float64, decimals int) []string {
	cells := make([]string, len(values))
	for i, v := range values {
		switch {
		case math.IsNaN(v):
			cells[i] = missingMark
		case v == 0:
			cells[i] = strconv.FormatFloat(0, 'f', decimals, 64)
		case math.IsInf(v, 0) || plain(v) && min(decimalsFor(v, 2), decimalsOf(v)) <= decimals:
			cells[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		default:
			cells[i] = strconv.FormatFloat(v, 'e', 2, 64)
		}
	}
	return cells
}

// commonDecimals returns enough decimals to show short values in full. For others it gives the largest
// four digits, the middle one three, and the smallest and the range two.
func commonDecimals(values []float64) int {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !plain(v) })
	if len(values) == 0 {
		return 0
	}
	lo, hi := slices.Min(values), slices.Max(values)
	slices.SortFunc(values, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	largest, middle := values[len(values)-1], values[(len(values)-1)/2]
	full, rounded := 0, max(decimalsFor(largest, shownDigits), min(1, decimalsFor(largest, shownDigits+1)))
	if d := decimalsFor(middle, 3); d <= decimalsFor(largest, exactDigits) {
		rounded = max(rounded, d)
	}
	for _, v := range values {
		full = max(full, decimalsOf(v))
		if d := decimalsFor(v, 2); d <= decimalsFor(largest, exactDigits+1) {
			rounded = max(rounded, d)
		}
	}
	if full <= min(decimalsFor(largest, exactDigits), mostDecimals) {
		return full
	}
	if d := decimalsFor(hi-lo, 2); d <= mostDecimals {
		rounded = max(rounded, d)
	}
	return min(rounded, full, mostDecimals)
}

// plain reports whether v is of a size to be written without an exponent.
func plain(v float64) bool {
	size := math.Abs(v)
	return size < largestPlain && decimalsFor(size, 2) <= mostDecimals
}

// decimalsFor returns how many decimals show that many significant digits of v.
func decimalsFor(v float64, digits int) int {
	if v == 0 {
		return math.MaxInt
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(v))+1e-12)))
}

// decimalsOf returns how many decimals v has, rounding error in its last bits aside.
func decimalsOf(v float64) int {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', 13, 64), "e")
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return max(0, len(strings.TrimRight(mantissa, "0"))-len("1.")-power)
}
