package machine

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/gpnb/gpnotes/kernelspec/internal/rtype"
)

// Exit is the cause of a [Failure] by os.Exit or log.Fatal.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// StandIns are what cells get in place of the functions that would end the
// kernel or ignore the stop button, by package path and name.
var StandIns = map[string]any{
	"os.Exit":     exit,
	"log.Fatal":   func(v ...any) { fatal(log.Default(), v...) },
	"log.Fatalf":  func(format string, v ...any) { fatalf(log.Default(), format, v...) },
	"log.Fatalln": func(v ...any) { fatalln(log.Default(), v...) },
	"time.Sleep":  sleep,

	"strings.Repeat":        func(s string, n int) string { need(n, len(s)); return strings.Repeat(s, n) },
	"bytes.Repeat":          func(b []byte, n int) []byte { need(n, len(b)); return bytes.Repeat(b, n) },
	matPath + "NewDense":    func(r, c int, data []float64) *mat.Dense { needMatrix(r, c, data); return mat.NewDense(r, c, data) },
	matPath + "NewSymDense": func(n int, data []float64) *mat.SymDense { needMatrix(n, n, data); return mat.NewSymDense(n, data) },
	matPath + "NewVecDense": func(n int, data []float64) *mat.VecDense { needMatrix(n, 1, data); return mat.NewVecDense(n, data) },
	matPath + "NewTriDense": func(n int, kind mat.TriKind, data []float64) *mat.TriDense {
		needMatrix(n, n, data)
		return mat.NewTriDense(n, kind, data)
	},
}

const matPath = "gonum.org/v1/gonum/mat."

func need(n, size int) {
	if err := CheckAllocation(n, uintptr(max(size, 0))); err != nil {
		abort(err)
	}
}

func needMatrix(rows, columns int, data []float64) {
	if data == nil {
		need(rows, 8*columns)
	}
}

type methodStandIn struct{ original, standIn unsafe.Pointer }

var methodStandIns = [...]methodStandIn{
	forMethod("Fatal", fatal), forMethod("Fatalf", fatalf), forMethod("Fatalln", fatalln),
	forMethod("Unlock", unlock), forMethod("Unlock", unlockWriter), forMethod("RUnlock", unlockReader),
}

// forMethod pairs a method with a top-level function that takes its receiver, a pointer, first.
func forMethod(name string, standIn any) methodStandIn {
	f := reflect.ValueOf(standIn)
	return methodStandIn{rtype.From(f.Type().In(0)).MethodCode(name), f.UnsafePointer()}
}

func unlock(m *sync.Mutex)         { checkLocked(m); m.Unlock() }
func unlockWriter(m *sync.RWMutex) { checkLocked(m); m.Unlock() }
func unlockReader(m *sync.RWMutex) { checkLocked(m); m.RUnlock() }

func checkLocked(m interface {
	TryLock() bool
	Unlock()
}) {
	if m.TryLock() {
		m.Unlock()
		abort(errors.New("sync: unlock of unlocked mutex"))
	}
}

func fatal(l *log.Logger, v ...any)                 { l.Print(v...); exit(1) }
func fatalf(l *log.Logger, format string, v ...any) { l.Printf(format, v...); exit(1) }
func fatalln(l *log.Logger, v ...any)               { l.Println(v...); exit(1) }

func exit(code int) { abort(Exit(code)) }

// abort is [Thread.Abort] for compiled code that a cell has called.
func abort(cause error) {
	if th := currentThread(); th.job != nil {
		th.Abort(cause)
	}
	runtime.Goexit()
}

func sleep(d time.Duration) {
	th := currentThread()
	if th.job == nil {
		time.Sleep(d)
		return
	}
	select {
	case <-time.After(d):
	case <-th.job.done:
		th.unwind()
	}
}
