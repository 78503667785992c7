package draw

import (
	"cmp"
	"slices"

	"github.com/gpnb/gpnotes/gpnb/gp"
	"github.com/gpnb/gpnotes/gpnb/internal/chart"
)

func init() {
	register(adapter[*gp.Prediction]{noun: "a prediction", takes: lineLook | Level, draw: drawPrediction, data: (*gp.Prediction).X})
}

func drawPrediction(r *request, pred *gp.Prediction) chart.Chart {
	at := pred.X()
	l := layoutOf(at)
	if l.isCurve() {
		p := panelOn(l.axes[0], pred.Name())
		addPrediction(r, p, l.x, l.order, pred, pred.Name())
		return chart.Single(p)
	}
	if len(l.labels) == 1 {
		by, levels := l.labels[0], levelsOf(at, l.labels[0])
		if len(l.names) == 0 && len(levels) == at.Len() && len(levels) <= maxLevels {
			p := panelOn(chart.Axis{Label: by, Levels: levels}, pred.Name())
			addPrediction(r, p, placesOf(at, p.X), nil, pred, pred.Name())
			return chart.Single(p)
		} else if len(l.names) == 1 && len(levels) <= maxCurves && len(levels) < at.Len() {
			p, labels := panelOn(l.axes[0], pred.Name()), at.Labels(by)
			for i, level := range levels {
				rows := slices.DeleteFunc(slices.Clone(l.order), func(row int) bool { return labels[row] != level })
				addLevelCurve(r, p, i, by+" = "+level, pick(at.View(l.names[0]), rows), rows, pred)
			}
			return levelCurves(r, p)
		}
	}
	return l.mapsOrRows(r, forecast{pred.Name(), pred.Mean(), pred.SD(), pred.Band})
}

// addLevelCurve draws the mean and band for the i'th level of a label, over x, which is in the order of the rows given.
func addLevelCurve(r *request, p *chart.Panel, i int, label string, x []float64, rows []int, pred *gp.Prediction) {
	p.Add(chart.Line{X: x, Y: pick(pred.Mean(), rows)}, r.style(chart.Style{Series: i + 1}), label)
	if r.Level > 0 {
		low, high := pred.Band(r.Level)
		p.Add(bandOn(p.X, x, pick(low, rows), pick(high, rows)), chart.Style{Series: i + 1, Opacity: 0.12}, "")
	}
}

// levelCurves finishes a panel of such curves, whose legend is taken up by the levels.
func levelCurves(r *request, p *chart.Panel) chart.Chart {
	r.only(Dashed|Width|Level|NoData|Paths, "a curve for each level")
	c := chart.Single(p)
	if r.Level > 0 {
		c.Notes = []string{"The bands hold " + r.percent() + " of " + p.Y.Label + " without noise."}
	}
	return c
}

// observationOpacity is the pale shade of a band for new observations, whatever the model.
const observationOpacity = 0.09

// addPrediction draws the mean and bands over x, which is in the order of the rows given.
func addPrediction(r *request, p *chart.Panel, x []float64, rows []int, pred *gp.Prediction, of string) {
	style := chart.Style{Series: 1}
	if mean := pick(pred.Mean(), rows); p.X.Levels == nil {
		p.Add(chart.Line{X: x, Y: mean}, r.style(style), cmp.Or(r.Label, "mean"))
	} else {
		p.Add(chart.Points{X: x, Y: mean}, r.tint(chart.Style{Series: 1, Marker: chart.Diamond, Size: 3.2}), cmp.Or(r.Label, "mean"))
	}
	if r.Level == 0 {
		return
	}
	noisy := pred.NoiseKnown() && slices.ContainsFunc(pred.NoiseSD(), func(sd float64) bool { return sd > 0 })
	if noisy && len([]rune(of)) > 1 {
		of += " without noise"
	}
	low, high := pred.Band(r.Level)
	band := bandOn(p.X, x, pick(low, rows), pick(high, rows))
	if noisy {
		band.Inside = observationOpacity
	}
	p.Add(band, r.tint(style), r.percent()+" of "+of)
	if noisy {
		low, high = pred.ObservationBand(r.Level)
		style.Opacity = band.Inside
		p.Add(bandOn(p.X, x, pick(low, rows), pick(high, rows)), r.tint(style), r.percent()+" of new observations")
	}
}
