package assist

// builtins describes the predeclared functions, which go/types gives no signatures.
var builtins = map[string]string{
	"append":  "func append(slice []T, elems ...T) []T\n\nReturns the slice with more elements. Keep the result: s = append(s, x).",
	"cap":     "func cap(v T) int\n\nHow many elements a slice can hold before it must move, or a channel can buffer.",
	"clear":   "func clear(v T)\n\nEmpties a map, or sets a slice's elements to zero.",
	"close":   "func close(c chan<- T)\n\nSays that nothing more will be sent.",
	"complex": "func complex(re, im Float) Complex\n\nMakes a complex number.",
	"copy":    "func copy(dst, src []T) int\n\nCopies as many elements as the shorter slice has, and returns how many.",
	"delete":  "func delete(m map[K]V, key K)\n\nRemoves a key, if the map has it.",
	"imag":    "func imag(c Complex) Float\n\nThe imaginary part.",
	"len":     "func len(v T) int\n\nThe number of elements, or of bytes in a string.",
	"make":    "func make(T, size ...int) T\n\nMakes a slice of that length (and capacity), a map, or a channel with that buffer.",
	"max":     "func max(x T, more ...T) T\n\nThe largest argument; NaN if any is NaN.",
	"min":     "func min(x T, more ...T) T\n\nThe smallest argument; NaN if any is NaN.",
	"new":     "func new(T) *T\n\nA pointer to a new variable: zero if given a type, or with the value given.",
	"panic":   "func panic(v any)\n\nUnwinds the calls under way, running what they have deferred.",
	"print":   "func print(args ...T)\n\nWrites to standard error.",
	"println": "func println(args ...T)\n\nWrites a line to standard error.",
	"real":    "func real(c Complex) Float\n\nThe real part.",
	"recover": "func recover() any\n\nIn a deferred function, stops a panic and returns its value.",
}
