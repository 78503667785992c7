package gram

import (
	"fmt"
	"math"
	"slices"
)

// Bind returns a copy of k that can be computed at points with the given
// inputs. It has a weight for each input wherever k left their number open.
func (k Kernel) Bind(inputs []string) (_ Kernel, err error) {
	k, offset := k.Clone(), 0
	k.root.leaves(func(l *leaf) {
		if err == nil {
			err = l.bind(inputs, offset)
			offset += len(l.params)
		}
	})
	return k, err
}

func (l *leaf) bind(inputs []string, offset int) error {
	names := l.columns
	if names == nil {
		names = inputs
	}
	l.offset, l.inputs, l.nominal = offset, make([]int, len(names)), nil
	for d, name := range names {
		if l.inputs[d] = slices.Index(inputs, name); l.inputs[d] < 0 {
			return fmt.Errorf("the kernel reads the column %q, which is not among the inputs %q", name, inputs)
		}
		if slices.Contains(l.labels, name) {
			l.nominal = append(l.nominal, d)
		}
	}
	if first := l.firstWeight(); l.spread {
		l.params = slices.Insert(l.params, first, slices.Repeat(l.params[first:first+1], len(names)-1)...)
		l.weights, l.spread = len(names), false
	}
	if l.weights > 1 {
		if l.weights != len(names) {
			return fmt.Errorf("the %s kernel has %d values of %q for the %d inputs %q: give one, or one each, or choose the inputs with On",
				l.title, l.weights, l.params[l.firstWeight()].Name, len(names), names)
		}
		l.columns = names // each weight now belongs to a name
	}
	if len(l.origin) != len(names) {
		l.origin = make([]float64, len(names))
	}
	l.weight, l.root = make([]float64, len(names)), make([]float64, len(names))
	l.derive()
	return nil
}

// derive brings the weights of the inputs up to date with the parameters.
func (l *leaf) derive() {
	if l.weights == 0 {
		return
	}
	for d := range l.weight {
		l.weight[d] = l.params[l.weightOf(d)].Raised()
		l.root[d] = math.Sqrt(l.weight[d])
	}
	for _, d := range l.nominal {
		l.root[d] = 0
	}
}

// Len returns the number of parameters.
func (k Kernel) Len() (n int) {
	k.root.leaves(func(l *leaf) { n += len(l.params) })
	return n
}

// Set changes the parameters to the first of values, in the order of [Kernel.Params].
func (k Kernel) Set(values []float64) {
	k.root.leaves(func(l *leaf) {
		for i, v := range values[:len(l.params)] {
			if p := &l.params[i]; v != p.Value {
				p.Value, p.Stated = v, true
			}
		}
		values = values[len(l.params):]
		l.derive()
	})
}

// Centre makes a bound kernel take its dot products from the given point.
func (k Kernel) Centre(origin []float64) {
	k.root.leaves(func(l *leaf) {
		if _, ok := l.metric.(dot); ok {
			l.origin = make([]float64, len(l.inputs))
			for d, input := range l.inputs {
				l.origin[d] = origin[input]
			}
		}
	})
}

// Differentiable says why a bound kernel gives no slope along an input.
func (k Kernel) Differentiable(input int) (err error) {
	k.root.leaves(func(l *leaf) {
		d := slices.Index(l.inputs, input)
		if d < 0 {
			return
		}
		if l.isLabel(d) {
			err = fmt.Errorf("a label has no slope: predict at each of its levels, and take the difference")
		}
		if _, ok := l.profile.(matern12); ok {
			err = fmt.Errorf("the paths of a Matérn 1/2 kernel have no slope: use Matern32, Matern52 or SE, or take the slope of a smoother Term")
		}
		if _, ok := l.metric.(*custom); ok {
			err = fmt.Errorf("the kernel %q is a function whose derivatives are not known: use a built-in kernel for slopes", l.title)
		}
	})
	return err
}

// Suit is how a parameter relates to some data.
type Suit struct {
	Typical float64 // a value of the right order of size
	Inputs  []int   // those whose distances it scales
	Among   int     // the number of inputs over which that distance is taken
}

// Suits returns a Suit for each parameter of a bound kernel, given the mean and
// sd of each input, and the size of the values.
func (k Kernel) Suits(mean, sd []float64, size float64) []Suit {
	var suits []Suit
	var walk func(n *node, variance float64)
	walk = func(n *node, variance float64) {
		for _, part := range n.parts {
			switch {
			case !n.product:
				walk(part, variance/float64(len(n.parts)))
			case part == n.carrier():
				walk(part, variance)
			default:
				walk(part, 1)
			}
		}
		if n.leaf != nil {
			for i := range n.params {
				suits = append(suits, n.suit(i, mean, sd, variance))
			}
		}
	}
	walk(k.root, size*size)
	return suits
}

func (l *leaf) suit(i int, mean, sd []float64, variance float64) Suit {
	p := l.params[i]
	s := Suit{Typical: p.Value, Among: len(l.inputs)}
	_, isDot := l.metric.(dot)
	square := 0.0 // the mean square of the inputs that p scales
	for d, input := range l.inputs {
		if l.weights > 0 && l.weightOf(d) == i {
			if s.Inputs = append(s.Inputs, input); l.isLabel(d) {
				square += 0.5 // half the mean squared distance, as a variance is
				continue
			}
			square += sd[input] * sd[input]
			if shift := mean[input] - l.origin[d]; isDot {
				square += shift * shift
			}
		}
	}
	if square /= float64(len(s.Inputs)); !(square > 0) {
		square = 1
	}
	switch p.Role {
	case Amplitude:
		s.Typical = math.Pow(variance, 1/p.Power)
	case Length:
		s.Typical = math.Pow(square, -1/p.Power)
	case Slope:
		s.Typical = math.Pow(variance/square/float64(s.Among), 1/p.Power)
	case Shape:
		s.Typical = 1
	}
	return s
}

// Shortest returns the shortest length scale or period of a bound kernel along an
// input, or 1 if it has none.
func (k Kernel) Shortest(input int) float64 {
	shortest := math.Inf(1)
	k.root.leaves(func(l *leaf) {
		d := slices.Index(l.inputs, input)
		if _, ok := l.metric.(chord); ok && d >= 0 {
			shortest = min(shortest, l.last())
		} else if d >= 0 && l.weights > 0 && l.params[l.weightOf(d)].Role == Length {
			shortest = min(shortest, 1/math.Sqrt(l.weight[d]))
		}
	})
	if math.IsInf(shortest, 1) {
		return 1
	}
	return shortest
}
