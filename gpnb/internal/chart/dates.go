package chart

import (
	"time"

	"gonum.org/v1/plot"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// calendarSteps are the round lengths of time below a year, shortest first.
var calendarSteps = []struct {
	length time.Duration // about; exact if months is 0
	months int
	layout string
}{
	{time.Second, 0, time.TimeOnly}, {5 * time.Second, 0, time.TimeOnly}, {15 * time.Second, 0, time.TimeOnly},
	{time.Minute, 0, "15:04"}, {5 * time.Minute, 0, "15:04"}, {15 * time.Minute, 0, "15:04"},
	{time.Hour, 0, "15:04"}, {3 * time.Hour, 0, "01-02 15:04"}, {6 * time.Hour, 0, "01-02 15:04"}, {12 * time.Hour, 0, "01-02 15:04"},
	{day, 0, time.DateOnly}, {2 * day, 0, time.DateOnly}, {7 * day, 0, time.DateOnly}, {14 * day, 0, time.DateOnly},
	{30 * day, 1, "2006-01"}, {61 * day, 2, "2006-01"}, {91 * day, 3, "2006-01"}, {183 * day, 6, "2006-01"},
}

const day = 24 * time.Hour

// dateTicks returns ticks at round dates or times between two decimal years, or
// nil where years themselves are the round steps.
func dateTicks(from, to, count float64) []plot.Tick {
	if from < 1 || to > 9999 {
		return nil
	}
	wanted := (to - from) / count * 365.25 * 24
	for _, step := range calendarSteps {
		if step.length.Hours() < 0.7*wanted {
			continue
		}
		at := table.Time(from).Truncate(step.length)
		if step.months > 0 {
			at = time.Date(int(from), time.January, 1, 0, 0, 0, 0, time.UTC)
		}
		var ticks []plot.Tick
		for table.Year(at) <= to {
			if year := table.Year(at); year >= from {
				ticks = append(ticks, plot.Tick{Value: year, Label: at.Format(step.layout)})
			}
			if step.months > 0 {
				at = at.AddDate(0, step.months, 0)
			} else {
				at = at.Add(step.length)
			}
		}
		return ticks
	}
	return nil
}
