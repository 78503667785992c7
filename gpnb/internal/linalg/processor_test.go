package linalg

import (
	"os"
	"os/exec"
	"slices"
	"testing"
)

func TestGODEBUGSwitchesAVX512Off(t *testing.T) {
	const off = "cpu.avx512f=off"
	if os.Getenv("GODEBUG") == off {
		if active.kind != avx2 {
			t.Errorf("the kernels in use are %s", active.name)
		}
		return
	}
	if !slices.ContainsFunc(available(), func(p processor) bool { return p.kind == avx512 }) {
		t.Skip("this processor has no AVX-512")
	}
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), "GODEBUG="+off)
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
