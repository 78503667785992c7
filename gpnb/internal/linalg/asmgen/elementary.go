package main

import "math"

const (
	// ln2High has so few bits that its product with an exponent is exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High

	// Adding toWhole rounds to a whole number, and leaves it in the low bits.
	toWhole = 0x1.8p52
	bias    = 1023
)

// polynomial returns new registers with Σ c[i]·xⁱ.
func (b *builder) polynomial(x vector, c []float64) vector {
	p := b.vectorOf(len(x), num(c[len(c)-1]))
	for i := len(c) - 2; i >= 0; i-- {
		b.horner(p, x, num(c[i]))
	}
	return p
}

// exp replaces any x by exp x.
func (b *builder) exp(x vector) {
	b.binary(opMax, x, num(-746), x)
	b.binary(opMin, x, num(710), x)
	b.expInRange(x)
}

// expInRange replaces x by 2ᵏ·exp(r), where x = k·log 2 + r and k is whole.
func (b *builder) expInRange(x vector) {
	b.scope(func() {
		k := b.vectorOf(len(x), num(toWhole))
		b.addMul(k, x, num(math.Log2E))
		b.sub(k, k, num(toWhole))
		b.subMul(x, k, num(ln2High))
		b.subMul(x, k, num(ln2Low))
		p := b.polynomial(x, append([]float64{1, 1}, expSeries...))
		if b.scales {
			b.binary(opScale, x, p, k)
			return
		}
		// 2ᵏ may be out of range though the result is not, so it goes in as two halves.
		b.set(x, num(toWhole+bias))
		b.addMul(x, k, num(0.5))
		b.sub(k, k, x)
		b.add(k, k, num(2*(toWhole+bias)))
		b.unary(opToExponent, x, x)
		b.unary(opToExponent, k, k)
		b.mul(x, x, p)
		b.mul(x, x, k)
	})
}

// logNormal replaces a positive, normal x by log x + extra·log 2. With
// x = 2ᵉ(1 + f) and s = f/(2 + f), log(1 + f) = 2 atanh s = f − s·(f − s²·P(s²)).
func (b *builder) logNormal(x vector, extra operand) {
	b.scope(func() {
		root := num(math.Sqrt2 / 2)
		e, s := b.vector(len(x)), b.vector(len(x))
		b.binary(opAddInt, x, x, num(1)-root) // carries into the exponent from √2 up
		b.unary(opExponent, e, x)
		b.binary(opOr, e, e, num(toWhole))
		b.sub(e, e, num(toWhole+bias))
		b.add(e, e, extra)
		b.binary(opAnd, x, x, constant(1<<52-1))
		b.binary(opAddInt, x, x, root)
		b.sub(x, x, num(1))

		b.add(s, x, num(2))
		b.div(s, x, s)
		square := b.vector(len(x))
		b.mul(square, s, s)
		p := b.polynomial(square, logSeries)
		b.mul(p, p, square)
		b.sub(p, x, p)
		b.subMul(x, s, p)
		b.addMul(x, e, num(ln2Low))
		b.addMul(x, e, num(ln2High))
	})
}

// log returns new registers with log x, for any x.
func (b *builder) log(x vector) vector {
	const smallestNormal = 0x1p-1022
	y := b.vectorOf(len(x), x)
	b.scope(func() {
		extra := b.vector(len(x))
		b.mul(extra, x, num(0x1p54))
		b.replaceIfLess(y, extra, x, num(smallestNormal))
		b.set(extra, num(0))
		b.replaceIfLess(extra, num(-54), x, num(smallestNormal))
		b.logNormal(y, extra)
	})
	return y
}

// finishLog replaces x by y, which stands for its logarithm, wherever x is positive and finite.
func (b *builder) finishLog(x, y vector) {
	b.replaceIfLess(y, num(math.Inf(-1)), x, num(math.SmallestNonzeroFloat64))
	b.replaceIfLess(y, num(math.NaN()), x, num(0))
	b.replaceIfLess(x, y, x, num(math.Inf(1)))
}

// log1p replaces x by the logarithm of u = 1 + x, corrected for the rounding of u.
func (b *builder) log1p(x vector) {
	u := b.vector(len(x))
	b.add(u, x, num(1))
	y := b.vectorOf(len(x), u)
	b.logNormal(y, num(0))
	lost := b.vector(len(x))
	b.sub(lost, u, num(1))
	b.sub(lost, x, lost)
	b.div(lost, lost, u)
	b.add(y, y, lost)
	b.finishLog(u, y)
	b.set(x, u)
}

// sinPi replaces x by sin(πx), or by cos(πx).
func (b *builder) sinPi(x vector, cosine bool) {
	t := b.vector(len(x))
	b.mul(t, x, num(0.5))
	b.unary(opRound, t, t)
	b.subMul(x, t, num(2)) // now in [−1, 1]; the next steps fold it into [−½, ½]
	if cosine {
		b.binary(opAnd, x, x, constant(1<<63-1))
		b.sub(x, num(0.5), x)
	} else {
		b.sub(t, num(1), x)
		b.binary(opMin, x, t, x)
		b.sub(t, num(-1), x)
		b.binary(opMax, x, t, x)
	}
	b.mul(t, x, x)
	b.mul(x, x, b.polynomial(t, sinSeries))
}
