package parse

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestNumbersEqualThoseOfStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	cases := []string{"0", "-0.0", "9007199254740993", "9007199254740992.5", "4503599627370496.5", "4503599627370497.5",
		"9999999999999999999", "18446744073709551617", "0.000000000000000000000000000", "1e-400", "0.00012345678901234567891"}
	for range 20_000 {
		digits := strconv.FormatUint(r.Uint64()>>r.IntN(64), 10)
		point := r.IntN(len(digits) + 1)
		cases = append(cases, digits[:point]+"."+digits[point:], fmt.Sprintf("-%se%d", digits, r.IntN(60)-40),
			strconv.FormatFloat(r.NormFloat64()*math.Pow(10, float64(r.IntN(20)-12)), 'f', -1, 64))
	}
	for _, s := range cases {
		want, _ := strconv.ParseFloat(s, 64)
		if got, n := leadingNumber(s+",5", '.'); n != len(s) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v after %d bytes, want %v", s, got, n, want)
		}
	}
}

func TestChunksDoNotChangeTheResult(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	var want [3]Column
	text.WriteString("x,note,y\r\n")
	for i := range 1000 {
		note, y := "plain", strconv.Itoa(i)+".5"
		if i > 300 && r.IntN(20) == 0 {
			note = "looks like\n1,a,2\nrows"
		}
		if i == 999 {
			y = "9９9.5" // the only cell that is not a plain number
		}
		fmt.Fprintf(&text, "%d,\"%s\",%s\r\n%s", i, note, y, []string{"", "", "\r\n", "# comment\n", ",,\r"}[r.IntN(5)])
		want[0].Values = append(want[0].Values, float64(i))
		want[1].Labels = append(want[1].Labels, note)
		want[2].Values = append(want[2].Values, float64(i)+0.5)
	}
	want[0].Name, want[1].Name, want[2].Name = "x", "note", "y"
	defer func(size int) { chunkBytes = size }(chunkBytes)
	for _, chunkBytes = range []int{1, 7, 100, 1000, 1 << 20} {
		got, _, err := Text(text.String(), Settings{})
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("chunks of %d bytes: wrong columns, error %v", chunkBytes, err)
		}
	}
}
