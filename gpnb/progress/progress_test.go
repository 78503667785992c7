package progress

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestWatcherHearsEachStepAndOneFinish(t *testing.T) {
	var heard []Update
	defer Watch(t.Context(), func(u Update) { u.ID = 0; heard = append(heard, u) })()
	task := Start(t.Context(), "fit", 2)
	if err := task.Step(); err != nil {
		t.Fatal(err)
	}
	task.Finish()
	task.Finish()
	want := []Update{{Name: "fit", Total: 2}, {Name: "fit", Done: 1, Total: 2}, {Name: "fit", Done: 1, Total: 2, Finished: true}}
	if !slices.Equal(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
}

func TestEitherContextStopsATask(t *testing.T) {
	cause := errors.New("stop button")
	for _, byWatcher := range []bool{true, false} {
		stoppable, stop := context.WithCancelCause(t.Context())
		watching, own := stoppable, t.Context()
		if !byWatcher {
			watching, own = own, watching
		}
		restore := Watch(watching, nil)
		task := Start(own, "fit", 0)
		stop(cause)
		<-task.Context().Done()
		if err := task.Step(); !errors.Is(err, cause) {
			t.Errorf("by the watcher %t: got %v", byWatcher, err)
		}
		if err := Start(own, "too late", 0).Err(); !errors.Is(err, cause) {
			t.Errorf("by the watcher %t: a later task got %v", byWatcher, err)
		}
		restore()
	}
	if err := Context().Err(); err != nil {
		t.Errorf("with no watcher left: %v", err)
	}
}
