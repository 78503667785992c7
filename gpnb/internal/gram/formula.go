package gram

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Formula writes k with the values of its parameters, one term to a string.
func (k Kernel) Formula() []string {
	var terms []string
	for _, term := range k.root.terms() {
		terms = append(terms, term.formula())
	}
	return terms
}

func (n *node) formula() string {
	if n.leaf != nil {
		return n.leaf.formula()
	}
	parts := make([]string, len(n.parts))
	for i, part := range n.parts {
		parts[i] = part.formula()
	}
	if n.product {
		return strings.Join(parts, " · ")
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

func (l *leaf) formula() string {
	body := l.profile.formula(l, l.metric.formula(l))
	switch {
	case !l.amplitude || l.variance() == 1:
		return body
	case body == "1":
		return raised(l.params[0])
	}
	return raised(l.params[0]) + "·" + body
}

// Number writes v to four significant digits.
func Number(v float64) string {
	if size := math.Abs(v); size >= 1e4 && size < 1e7 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// raised writes a parameter to the size of its power.
func raised(p Param) string {
	switch text := Number(p.Value); {
	case math.Abs(p.Power) == 1:
		return text
	case strings.Contains(text, "e"):
		return "(" + text + ")²"
	default:
		return text + "²"
	}
}

// weighted writes the sum over l's inputs of a weighted term. Inputs without
// names that share a weight are written as one vector x.
func (l *leaf) weighted(term func(d int, x string) string) string {
	terms := make([]string, max(l.weights, len(l.columns)))
	for d := range terms {
		x := "x"
		if len(l.columns) == len(terms) {
			x = l.columns[d]
		} else if len(terms) > 1 {
			x += strconv.Itoa(d + 1)
		}
		switch p := l.params[l.weightOf(d)]; {
		case p.Value == 1:
			terms[d] = term(d, x)
		case p.Power < 0:
			terms[d] = term(d, x) + "/" + raised(p)
		default:
			terms[d] = raised(p) + "·" + term(d, x)
		}
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return "(" + strings.Join(terms, " + ") + ")"
}

func (distance) formula(l *leaf) string {
	return l.weighted(func(_ int, x string) string { return "‖" + x + "−" + x + "′‖²" })
}

func (chord) formula(l *leaf) string {
	return l.weighted(func(_ int, x string) string {
		return fmt.Sprintf("sin²(π(%s−%[1]s′)/%s)", x, Number(l.last()))
	})
}

func (dot) formula(l *leaf) string {
	return l.weighted(func(d int, x string) string {
		switch {
		case len(l.origin) == 0 || l.origin[d] == 0:
			return x + "·" + x + "′"
		case len(l.origin) > max(l.weights, len(l.columns)):
			return "(x−x̄)·(x′−x̄)"
		}
		return fmt.Sprintf("(%s−%s)·(%[1]s′−%[2]s)", x, Number(l.origin[d]))
	})
}

func (constant) formula(*leaf) string { return "1" }

func (*custom) formula(l *leaf) string {
	arguments := []string{"x", "x′"}
	if l.columns != nil {
		x := strings.Join(l.columns, ", ")
		arguments = []string{"[" + x + "]", "[" + x + "]′"}
	}
	for _, p := range l.params[l.firstWeight():] {
		arguments = append(arguments, p.Name+"="+Number(p.Value))
	}
	return l.title + "(" + strings.Join(arguments, ", ") + ")"
}

func (squaredExponential) formula(l *leaf, t string) string {
	if _, ok := l.metric.(chord); ok {
		return "exp(−2·" + t + ")"
	}
	return "exp(−½·" + t + ")"
}

func (matern12) formula(_ *leaf, t string) string { return "exp(−√(" + t + "))" }

func (matern32) formula(_ *leaf, t string) string {
	return "[(1 + q)·exp(−q), q = √(3·" + t + ")]"
}

func (matern52) formula(_ *leaf, t string) string {
	return "[(1 + q + q²/3)·exp(−q), q = √(5·" + t + ")]"
}

func (rationalQuadratic) formula(l *leaf, t string) string {
	return fmt.Sprintf("(1 + %s/(2·%s))^−%[2]s", t, Number(l.last()))
}

func (p power) formula(_ *leaf, t string) string { return fmt.Sprintf("(1 + %s)^%d", t, p) }

func (identity) formula(_ *leaf, t string) string { return t }
