package linalg

import "math"

// The kernels in plain Go. They serve processors that have no assembly, and say
// what the assembly computes. Like it, they leave the checking of sizes to their callers.

func expGo(dst, x []float64, c, a float64) {
	for i, v := range x {
		// On amd64 math.Exp overflows a little early, so the last step up is taken here.
		if v *= a; v > 709 {
			dst[i] = c * (math.Exp(v-1) * math.E)
		} else {
			dst[i] = c * math.Exp(v)
		}
	}
}

func logGo(dst, x []float64) {
	for i, v := range x {
		// On amd64 math.Log is wrong for subnormal numbers.
		if v < 0x1p-1022 {
			dst[i] = math.Log(v*0x1p54) - 54*math.Ln2
		} else {
			dst[i] = math.Log(v)
		}
	}
}

func log1pGo(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Log1p(v)
	}
}

func sqrtGo(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Sqrt(v)
	}
}

func sinPiGo(dst, x []float64) {
	for i, v := range x {
		t := v - 2*math.RoundToEven(v/2)
		dst[i] = math.Sin(math.Pi * max(min(t, 1-t), -1-t))
	}
}

func cosPiGo(dst, x []float64) {
	for i, v := range x {
		dst[i] = math.Sin(math.Pi * (0.5 - math.Abs(v-2*math.RoundToEven(v/2))))
	}
}

func affineGo(dst, x []float64, c0, c1 float64) {
	for i, v := range x {
		dst[i] = c0 + c1*v
	}
}

func quadraticGo(dst, x []float64, c0, c1, c2 float64) {
	for i, v := range x {
		dst[i] = c0 + v*(c1+v*c2)
	}
}

func standardizeGo(dst, x []float64, centre, scale float64) {
	for i, v := range x {
		dst[i] = (v - centre) * scale
	}
}

func addStandardizedGo(dst, x []float64, centre, scale float64) {
	for i, v := range x {
		dst[i] += (v - centre) * scale
	}
}

func matchGo(dst, x []float64, code, same, other float64) {
	for i, v := range x {
		if dst[i] = other; v == code {
			dst[i] = same
		}
	}
}

func fillGo(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}

func addScaledGo(dst, x []float64, a float64) {
	for i, v := range x {
		dst[i] += a * v
	}
}

func productGo(dst, x, y []float64) {
	for i, v := range x {
		dst[i] = v * y[i]
	}
}

func quotientGo(dst, x, y []float64) {
	for i, v := range x {
		dst[i] = v / y[i]
	}
}

func addProductGo(dst, x, y []float64) {
	for i, v := range x {
		dst[i] += v * y[i]
	}
}

func sumGo(total *float64, x []float64) {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	*total += sum
}

func dotGo(total *float64, x, y []float64) {
	sum := 0.0
	for i, v := range x {
		sum += v * y[i]
	}
	*total += sum
}

// multiplyGo adds alpha·a·b to c, where a[i,k] is a[i·aRow + k·aStep]. rows comes from stripHeight.
func multiplyGo(rows, cols, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bStride int, c []float64, cStride int) {
	for i := range rows {
		a, row := a[i*aRow:], c[i*cStride:][:cols]
		j := 0
		for ; j+6 <= cols; j += 6 {
			var s0, s1, s2, s3, s4, s5 float64
			for k := range depth {
				f, v := a[k*aStep], (*[6]float64)(b[k*bStride+j:])
				s0, s1, s2, s3, s4, s5 = s0+f*v[0], s1+f*v[1], s2+f*v[2], s3+f*v[3], s4+f*v[4], s5+f*v[5]
			}
			addScaledGo(row[j:], []float64{s0, s1, s2, s3, s4, s5}, alpha)
		}
		for ; j < cols; j++ {
			sum := 0.0
			for k := range depth {
				sum += a[k*aStep] * b[k*bStride+j]
			}
			row[j] += alpha * sum
		}
	}
}

// substituteGo replaces b by U⁻ᵀb. rows comes from stripHeight.
func substituteGo(rows, cols int, u []float64, uStride int, b []float64, bStride int) {
	for i := range rows {
		row := b[i*bStride:][:cols]
		standardizeGo(row, row, 0, 1/u[i*uStride+i])
		for j := i + 1; j < rows; j++ {
			addScaledGo(b[j*bStride:], row, -u[i*uStride+j])
		}
	}
}

func copyRowsGo(rows, cols int, dst []float64, dstStride int, x []float64, xStride int) {
	for i := range rows {
		copy(dst[i*dstStride:], x[i*xStride:][:cols])
	}
}

func addColumnSquaresGo(dst []float64, rows int, x []float64, xStride int) {
	for i := range rows {
		row := x[i*xStride:][:len(dst)]
		addProductGo(dst, row, row)
	}
}

func scaleOuterGo(rows int, dst, x []float64, xStride int, f []float64) {
	for i, down := range f[:rows] {
		to := dst[i*xStride:][:len(f)]
		for j, v := range x[i*xStride:][:len(f)] {
			to[j] = down * f[j] * v
		}
	}
}

func addOutersGo(rows int, dst []float64, xStride int, x, y []float64) {
	for i := range rows {
		row := dst[i*xStride:][:len(x)]
		for j := range row {
			row[j] += float64(x[j]*y[i]) + float64(y[j]*x[i])
		}
	}
}

func squaredDistancesGo(dst []float64, rows int, x []float64, xStride int, point, scale []float64) {
	clear(dst)
	for k := range rows {
		for j, v := range x[k*xStride:][:len(dst)] {
			d := (v - point[k]) * scale[k]
			dst[j] += d * d
		}
	}
}

func addWeightedSquaresGo(sums []float64, rows int, x []float64, xStride int, point, scale, w []float64) {
	for k := range rows {
		sum := 0.0
		for j, v := range x[k*xStride:][:len(w)] {
			d := (v - point[k]) * scale[k]
			sum += w[j] * d * d
		}
		sums[k] += sum
	}
}

func addWeightedDifferencesGo(sums []float64, rows int, x []float64, xStride int, point, w []float64) {
	for k := range rows {
		sum := 0.0
		for j, v := range x[k*xStride:][:len(w)] {
			sum += w[j] * (v - point[k])
		}
		sums[k] += sum
	}
}

// logGaussianGo is LogGaussian for head + 4·blocks variables.
func logGaussianGo(dst []float64, head, blocks int, x []float64, xStride int, mean, w []float64, wStride int, offset float64) {
	for j := range dst {
		sum := 0.0
		for i := range head + 4*blocks {
			z := 0.0
			for k, f := range w[i*wStride:][:i+1] {
				z += f * (x[k*xStride+j] - mean[k])
			}
			sum += z * z
		}
		dst[j] = offset - sum/2
	}
}

func softmaxGo(logSum []float64, rows int, x []float64, xStride int) {
	for j := range logSum {
		top, sum := math.Inf(-1), 0.0
		for k := range rows {
			top = max(top, x[k*xStride+j])
		}
		for k := range rows {
			p := &x[k*xStride+j]
			if d := *p - top; d < negligible {
				*p = 0
			} else {
				*p = math.Exp(d)
			}
			sum += *p
		}
		for k := range rows {
			x[k*xStride+j] /= sum
		}
		logSum[j] = top + math.Log(sum)
	}
}

// addMomentsGo is AddMoments for at most momentHeight variables.
func addMomentsGo(rows int, first, second []float64, secondStride int, x []float64, xStride int, centre, w []float64) {
	addWeightedDifferencesGo(first, rows, x, xStride, centre, w)
	for i := range rows {
		for k := i; k < rows; k++ {
			second[i*secondStride+k] += crossMoment(x[i*xStride:], x[k*xStride:], centre[i], centre[k], w)
		}
	}
}

// addCrossMomentsGo adds the moments between at most momentHeight variables x and exactly that many variables y.
func addCrossMomentsGo(rows int, second []float64, secondStride int, x, y []float64, xStride int, centre, yCentre, w []float64) {
	for i := range rows {
		for k := range active.momentHeight {
			second[i*secondStride+k] += crossMoment(x[i*xStride:], y[k*xStride:], centre[i], yCentre[k], w)
		}
	}
}

func crossMoment(x, y []float64, xCentre, yCentre float64, w []float64) (sum float64) {
	for j, weight := range w {
		sum += weight * (x[j] - xCentre) * (y[j] - yCentre)
	}
	return sum
}
