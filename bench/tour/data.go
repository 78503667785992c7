package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gpnb/gpnotes/gpnb/table"
)

// screen returns made reactions: four settings, two labels, a yield and a cost.
func screen(n int) *table.Table {
	random := rand.New(rand.NewPCG(uint64(n), 11))
	heat, hours, base, water := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	ligand, solvent, yield, cost := make([]string, n), make([]string, n), make([]float64, n), make([]float64, n)
	for i := range n {
		heat[i], hours[i] = 40+5*float64(random.IntN(17)), math.Round(10*math.Exp(3*random.Float64()))/10
		base[i], water[i] = float64(10+random.IntN(21))/10, float64(random.IntN(200))/10
		l, s := random.IntN(6), random.IntN(3)
		ligand[i], solvent[i] = "ligand "+string(rune('A'+l)), []string{"toluene", "dioxane", "DMF"}[s]
		rate := math.Exp((heat[i]-80)/25+math.Sin(float64(2*l+s))) * base[i] / 8
		left := math.Exp(-rate*hours[i]) + water[i]*float64(s)/150 + math.Pow(heat[i]/130, 6)
		yield[i] = math.Round(max(0, 950*(1-left)+30*random.NormFloat64())) / 10
		cost[i] = math.Round(100*(1+float64(l*l)/9+base[i]/3+hours[i]*heat[i]/900)*math.Exp(0.03*random.NormFloat64())) / 100
	}
	return table.New(table.Labels("ligand", ligand...), table.Labels("solvent", solvent...), table.Numbers("heat", heat...), table.Numbers("hours", hours...),
		table.Numbers("base", base...), table.Numbers("water", water...), table.Numbers("cost", cost...), table.Numbers("yield", yield...))
}

// spectra returns made spectra of two overlapping peaks, and the amount behind the first.
func spectra(n, channels int) *table.Table {
	random, d := rand.New(rand.NewPCG(uint64(n), 12)), table.New()
	amount, other, shift := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		amount[i], other[i], shift[i] = random.Float64(), random.Float64(), 0.05*random.NormFloat64()
	}
	for c := range channels {
		values := make([]float64, n)
		for i := range n {
			at := float64(c)/float64(channels) + shift[i]
			values[i] = amount[i]*math.Exp(-60*(at-0.4)*(at-0.4)) + other[i]*math.Exp(-20*(at-0.6)*(at-0.6)) + 0.01*random.NormFloat64()
		}
		d = d.With(fmt.Sprint("channel", c), values...)
	}
	return d.With("amount", amount...)
}

// meter returns made hourly readings with a busy day, a quiet weekend, weather and growth.
func meter(n int) *table.Table {
	random, weather := rand.New(rand.NewPCG(uint64(n), 13)), 0.0
	years, load := make([]float64, n), make([]float64, n)
	for i := range n {
		weather = 0.98*weather + 0.2*random.NormFloat64()
		day := 5 * math.Exp(math.Sin(2*math.Pi*float64(i)/24))
		if i/24%7 >= 5 {
			day *= 0.7
		}
		years[i], load[i] = 2001+float64(i)/8766, 20+day+weather+float64(i)/20000+0.3*random.NormFloat64()
	}
	return table.New(table.Years("time", years...), table.Numbers("load", load...))
}
