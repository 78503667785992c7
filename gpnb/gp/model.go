package gp

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/gpnb/internal/gram"
	"github.com/gpnb/gpnotes/gpnb/internal/linalg"
)

// model is all that parameters decide. They stand in this order: the kernel's,
// the scales of the outputs after the first, the correlations, the noise levels.
type model struct {
	kernel  gram.Kernel
	outputs []string
	scales  []float64 // the sd of each output over the kernel's; the first is 1
	corr    []float64 // indexed by pair
	noises  []noiseLevel

	coupling linalg.Matrix // scale·corr·scale; empty for one output
}

// noiseLevel is a parameter that, raised to its power, is the noise variance of some rows.
type noiseLevel struct {
	gram.Param
	channel gram.Channel
}

// pair returns the position of the correlation between two outputs.
func pair(i, j int) int { return max(i, j)*(max(i, j)-1)/2 + min(i, j) }

func newModel(k gram.Kernel, outputs []string) *model {
	q := len(outputs)
	m := &model{kernel: k, outputs: slices.Clone(outputs), scales: slices.Repeat([]float64{1}, q), corr: make([]float64, pair(q, 0))}
	m.couple()
	return m
}

func (m *model) clone() *model { return m.withKernel(m.kernel.Clone()) }

// withKernel returns a copy of m that holds k.
func (m *model) withKernel(k gram.Kernel) *model {
	c := &model{kernel: k, outputs: m.outputs, scales: slices.Clone(m.scales), corr: slices.Clone(m.corr), noises: slices.Clone(m.noises)}
	c.couple()
	return c
}

func (m *model) correlation(i, j int) float64 {
	if i == j {
		return 1
	}
	return m.corr[pair(i, j)]
}

// couple brings the coupling up to date.
func (m *model) couple() {
	if q := len(m.outputs); q > 1 && m.coupling.Rows == 0 {
		m.coupling = linalg.NewMatrix(q, q)
	}
	for i := range m.coupling.Rows {
		for j := range m.coupling.Rows {
			m.coupling.Set(i, j, m.scales[i]*m.correlation(i, j)*m.scales[j])
		}
	}
}

func (m *model) covariance() gram.Covariance {
	return gram.Covariance{Kernel: m.kernel, Coupling: m.coupling}
}

// The roles of the parameters that are not the kernel's.
const (
	outputScale gram.Role = gram.Signed + 1 + iota
	correlation
	noise
)

func (m *model) params() []gram.Param {
	params := m.kernel.Params()
	for o, name := range m.outputs[1:] {
		params = append(params, gram.Param{Name: "scale[" + name + "]", Role: outputScale, Value: m.scales[o+1], Power: 2})
	}
	for i, b := range m.outputs {
		for j, a := range m.outputs[:i] {
			params = append(params, gram.Param{Name: "corr[" + a + "," + b + "]", Role: correlation, Value: m.corr[pair(i, j)], Power: 1})
		}
	}
	for _, level := range m.noises {
		params = append(params, level.Param)
	}
	for i, name := range gram.Numbered(namesOf(params)) {
		params[i].Name = name
	}
	return params
}

// split cuts a number for each parameter into its four parts.
func (m *model) split(all []float64) (kernel, scales, corr, noises []float64) {
	a := len(all) - len(m.noises)
	b := a - len(m.corr)
	c := b - (len(m.outputs) - 1)
	return all[:c], all[c:b], all[b:a], all[a:]
}

// set changes every parameter of a model that nothing else holds.
func (m *model) set(values []float64) {
	kernel, scales, corr, noises := m.split(values)
	m.kernel.Set(kernel)
	copy(m.scales[1:], scales)
	copy(m.corr, corr)
	for i, v := range noises {
		m.noises[i].Value = v
	}
	m.couple()
}

// sensitivity is the derivative of a log likelihood by what a model puts into it.
type sensitivity struct {
	covariance []float64 // as gram.Covariance.Pull gives it
	noise      []float64 // by the noise variance of each row
}

func newSensitivity(m *model, d *data) sensitivity {
	return sensitivity{make([]float64, m.covariance().GradientLen()), make([]float64, d.len())}
}

// gradient sets grad to the derivative by each parameter.
func (m *model) gradient(grad []float64, d *data, s sensitivity) {
	clear(grad)
	kernel, scales, corr, noises := m.split(grad)
	copy(kernel, s.covariance)
	byCoupling, q := s.covariance[len(kernel):], m.coupling.Rows
	for i := range q {
		for j := range q {
			both := byCoupling[i*q+j] + byCoupling[j*q+i]
			if i > 0 {
				scales[i-1] += both * m.correlation(i, j) * m.scales[j]
			}
			if j < i {
				corr[pair(i, j)] = both * m.scales[i] * m.scales[j]
			}
		}
	}
	for i, level := range d.level {
		if level != stated {
			noises[level] += s.noise[i]
		}
	}
	for i, level := range m.noises {
		noises[i] = level.Chain(noises[i])
	}
}

// check says why no functions have m's correlations.
func (m *model) check() error {
	q := len(m.outputs)
	if q == 1 {
		return nil
	}
	r := mat.NewSymDense(q, nil)
	for i := range q {
		for j := range i + 1 {
			rho := m.correlation(i, j)
			if !(math.Abs(rho) <= 1) {
				return fmt.Errorf("the correlation of %q and %q is %g, but must be from -1 to 1", m.outputs[j], m.outputs[i], rho)
			}
			r.SetSym(i, j, rho)
		}
	}
	for size := 3; size <= q; size++ {
		var e mat.EigenSym
		if !e.Factorize(r.SliceSym(0, size), false) || e.Values(nil)[0] < -1e-12 {
			return fmt.Errorf("no functions can have the correlations stated among %q, whose matrix is not positive semi-definite: "+
				"weaken them, and state every pair, since one left out counts as 0", m.outputs[:size])
		}
	}
	return nil
}
