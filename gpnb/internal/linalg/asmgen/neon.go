package main

import (
	"bytes"
	"fmt"
	"math/bits"
)

// neon is the target for arm64. avo does not cover it, and Go's assembler lacks
// most of its floating-point vector instructions, so those are written as words.
type neon struct {
	text      bytes.Buffer
	constants constants
}

// Kernels get R0 to R15. R16 holds an address being worked out, and R17 that of the constants.

func (t *neon) shape() shape { return shape{name: "NEON", lanes: 2, vectors: 32, integers: 16} }

func (t *neon) emit(format string, args ...any) { fmt.Fprintf(&t.text, "\t"+format+"\n", args...) }

func (t *neon) source() ([]byte, error) {
	var file bytes.Buffer
	file.WriteString(header + "#include \"textflag.h\"\n\n")
	for i, c := range t.constants {
		for lane := range 2 {
			fmt.Fprintf(&file, "DATA constants<>+%d(SB)/8, $%#016x\n", (2*i+lane)*word, uint64(c))
		}
	}
	fmt.Fprintf(&file, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 2*word*len(t.constants))
	return append(file.Bytes(), t.text.Bytes()...), nil
}

func (t *neon) begin(k kernel) {
	_, size := k.params()
	fmt.Fprintf(&t.text, "\n// func %sNEON(%s)\nTEXT ·%[1]sNEON(SB), NOSPLIT, $0-%[3]d\n", k.name, k.signature, size)
	t.emit("MOVD $constants<>(SB), R17")
}

func (t *neon) end() { t.emit("RET") }

func (t *neon) loadParam(dst intReg, p param, length bool) {
	switch {
	case length:
		t.emit("MOVD %s_len+%d(FP), R%d", p.name, p.offset+word, dst)
	case p.slice:
		t.emit("MOVD %s_base+%d(FP), R%d", p.name, p.offset, dst)
	default:
		t.emit("MOVD %s+%d(FP), R%d", p.name, p.offset, dst)
	}
}

func (t *neon) splatParam(dst vecReg, p param) {
	t.emit("FMOVD %s+%d(FP), F%d", p.name, p.offset, dst)
	t.emit("VDUP V%d.D[0], V%[1]d.D2", dst)
}

func (t *neon) label(name string) { fmt.Fprintf(&t.text, "\n%s:\n", name) }
func (t *neon) jump(label string) { t.emit("B %s", label) }

func (t *neon) jumpIfLess(a intReg, limit int, label string) {
	t.emit("CMP $%d, R%d", limit, a)
	t.emit("BLT %s", label)
}

func (t *neon) countDown(n intReg, label string) {
	t.emit("SUBS $1, R%d", n)
	t.emit("BNE %s", label)
}

func (t *neon) address(dst intReg, m memory) {
	if m.scale != 0 {
		t.emit("ADD R%d<<%d, R%d, R%d", m.index, bits.TrailingZeros(uint(m.scale)), m.base, dst)
		m.base = dst
	}
	if m.offset != 0 || m.base != dst {
		t.emit("ADD $%d, R%d, R%d", m.offset, m.base, dst)
	}
}

func (t *neon) shiftInt(dst intReg, bits int) { t.emit("LSL $%d, R%d", bits, dst) }

// mem returns m as an offset from one register.
func (t *neon) mem(m memory) string {
	if m.scale == 0 {
		return fmt.Sprintf("%d(R%d)", m.offset, m.base)
	}
	t.address(16, m)
	return "(R16)"
}

func (t *neon) prefetch(m memory, level int) { t.emit("PRFM %s, PLDL%dKEEP", t.mem(m), level) }

// A tail is always one lane, which the scalar moves handle.
func (t *neon) beginTail(*builder, intReg) {}
func (t *neon) clearBeyondTail(v vecReg)   { t.emit("VMOV ZR, V%d.D[1]", v) }
func (t *neon) folds(operand) bool         { return false }

func move(m memory) string {
	if m.tail {
		return "FMOVD"
	}
	return "FMOVQ"
}

func (t *neon) load(dst vecReg, o operand) {
	switch o := o.(type) {
	case vecReg:
		t.emit("VMOV V%d.B16, V%d.B16", o, dst)
	case constant:
		t.emit("FMOVQ %d(R17), F%d", 2*word*t.constants.index(o), dst)
	case memory:
		t.emit("%s %s, F%d", move(o), t.mem(o), dst)
	case splat:
		if o.scale != 0 || o.offset != 0 {
			t.address(16, memory(o))
			o.base = 16
		}
		t.emit("VLD1R (R%d), [V%d.D2]", o.base, dst)
	}
}

func (t *neon) store(m memory, v vecReg) { t.emit("%s F%d, %s", move(m), v, t.mem(m)) }

// encoding is an instruction on two float64 or uint64 lanes, with every register zero.
type encoding struct {
	name string
	bits uint32
}

var encodings = map[opcode]encoding{
	opAdd: {"fadd", 0x4e60d400}, opSub: {"fsub", 0x4ee0d400}, opMul: {"fmul", 0x6e60dc00}, opDiv: {"fdiv", 0x6e60fc00},
	opMin: {"fmin", 0x4ee0f400}, opMax: {"fmax", 0x4e60f400}, opAddMul: {"fmla", 0x4e60cc00}, opSubMul: {"fmls", 0x4ee0cc00},
	opAnd: {"and", 0x4e201c00}, opOr: {"orr", 0x4ea01c00}, opAddInt: {"add", 0x4ee08400},
	opSqrt: {"fsqrt", 0x6ee1f800}, opRound: {"frintn", 0x4e618800},
	opToExponent: {"shl 52", 0x4f745400}, opExponent: {"ushr 52", 0x6f4c0400},
}

// word writes an instruction, given its destination and then its sources.
func (t *neon) word(e encoding, registers ...vecReg) {
	for i, r := range registers {
		e.bits |= uint32(r) << []int{0, 5, 16}[i]
		e.name += fmt.Sprint(" v", r)
	}
	t.emit("WORD $%#08x // %s", e.bits, e.name)
}

func (t *neon) unary(op opcode, dst, a vecReg) { t.word(encodings[op], dst, a) }

func (t *neon) binary(op opcode, dst, a vecReg, o operand) { t.word(encodings[op], dst, a, o.(vecReg)) }

func (t *neon) horner(b *builder, p, x vecReg, c operand) {
	sum := b.vectorOf(1, c)[0]
	t.binary(opAddMul, sum, p, x)
	t.load(p, sum)
}

func (t *neon) replaceIfLess(b *builder, dst, with, x, limit vecReg) {
	mask := b.vector(1)[0]
	t.word(encoding{"fcmgt", 0x6ee0e400}, mask, limit, x)
	t.word(encoding{"bit", 0x6ea01c00}, dst, with, mask)
}

func (t *neon) addLanes(b *builder, m memory, v vecReg) {
	before, place := b.vector(1)[0], t.mem(m)
	t.word(encoding{"faddp", 0x7e70d800}, v, v)
	t.emit("FMOVD %s, F%d", place, before)
	t.emit("FADDD F%d, F%d", before, v)
	t.emit("FMOVD F%d, %s", v, place)
}
