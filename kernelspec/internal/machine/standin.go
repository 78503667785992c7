package machine

import (
	"fmt"
	"log"
	"reflect"
	"runtime"
	"time"
	"unsafe"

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
}

type methodStandIn struct{ original, standIn unsafe.Pointer }

var methodStandIns = [...]methodStandIn{
	loggerMethod("Fatal", fatal), loggerMethod("Fatalf", fatalf), loggerMethod("Fatalln", fatalln),
}

func loggerMethod(name string, standIn any) methodStandIn {
	return methodStandIn{rtype.From(reflect.TypeFor[*log.Logger]()).MethodCode(name), reflect.ValueOf(standIn).UnsafePointer()}
}

func fatal(l *log.Logger, v ...any)                 { l.Print(v...); exit(1) }
func fatalf(l *log.Logger, format string, v ...any) { l.Printf(format, v...); exit(1) }
func fatalln(l *log.Logger, v ...any)               { l.Println(v...); exit(1) }

func exit(code int) { Abort(Exit(code)) }

// Abort is [Thread.Abort] for compiled code that a cell has called.
func Abort(cause error) {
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
