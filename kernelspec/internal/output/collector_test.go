package output

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"
)

func collect(do func(*Collector)) (outputs []Output) {
	var c Collector
	c.Begin(func(o Output) { outputs = append(outputs, o) })
	do(&c)
	c.End()
	c.Begin(nil)
	return outputs
}

func printed(outputs []Output, stream string) string {
	var text strings.Builder
	for _, o := range outputs {
		if s, ok := o.(Stream); ok && s.Name == stream {
			text.WriteString(s.Text)
		}
	}
	return text.String()
}

func types(outputs []Output) (names []string) {
	for _, o := range outputs {
		names = append(names, o.Type())
	}
	return names
}

func TestTextSurvivesAnySplitting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	want := strings.Repeat("aé日😀\n", 20_000)
	outputs := collect(func(c *Collector) {
		for rest := []byte(want); len(rest) > 0; {
			n := min(len(rest), 1+random.IntN(1<<random.IntN(18)))
			c.Print(Stdout, rest[:n])
			rest = rest[n:]
			if random.IntN(3) == 0 {
				c.Print(Stderr, []byte("!"))
			}
		}
	})
	for _, o := range outputs {
		if text := o.(Stream).Text; !utf8.ValidString(text) || len(text) > maxChunk {
			t.Fatalf("a message of %d bytes, valid: %v", len(text), utf8.ValidString(text))
		}
	}
	if printed(outputs, Stdout) != want {
		t.Error("the text changed")
	}
}

func TestTextIsGatheredAndThenSentUnasked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outputs := collect(func(c *Collector) {
			c.Print(Stdout, []byte("a"))
			c.Print(Stdout, []byte("b"))
			time.Sleep(2 * gatherFor)
			c.Print(Stdout, []byte("c"))
		})
		if want := []Output{Stream{Stdout, "ab"}, Stream{Stdout, "c"}}; !slices.Equal(outputs, want) {
			t.Errorf("got %v, want %v", outputs, want)
		}
	})
}

func TestEndlessTextIsCutOnce(t *testing.T) {
	outputs := collect(func(c *Collector) {
		for range 10 {
			c.Print(Stdout, []byte(strings.Repeat("x", 1<<20)))
		}
		c.Add(Error{Name: "Interrupted"})
	})
	if got := len(printed(outputs, Stdout)); got != MaxText {
		t.Errorf("%d bytes shown, want %d", got, MaxText)
	}
	if notice := printed(outputs, Stderr); strings.Count(notice, "8 MiB") != 1 {
		t.Errorf("notice %q", notice)
	}
	if last := outputs[len(outputs)-1]; last.Type() != "error" {
		t.Errorf("the last output is a %s", last.Type())
	}
}

func TestEndlessDisplaysAreCutButAnimationsAreNot(t *testing.T) {
	for name, test := range map[string]struct {
		frame []Output
		want  int
	}{
		"new":     {[]Output{Display{}}, MaxOutputs + 1},
		"updated": {[]Output{Display{ID: "a"}}, 2 * MaxOutputs},
		"cleared": {[]Output{Clear{}, Display{}}, 4 * MaxOutputs},
	} {
		outputs := collect(func(c *Collector) {
			for _, o := range slices.Repeat(test.frame, 2*MaxOutputs) {
				c.Add(o)
			}
		})
		if len(outputs) != test.want {
			t.Errorf("%s: %d outputs, want %d", name, len(outputs), test.want)
		}
	}
}

func TestStatusNeverClearsOtherOutput(t *testing.T) {
	for before, want := range map[string][]string{
		"":     {"display_data", "update_display_data", "clear_output"},
		"kept": {"stream", "display_data", "update_display_data"},
	} {
		got := types(collect(func(c *Collector) {
			c.Print(Stdout, []byte(before))
			c.SetStatus(map[string]any{"text/plain": "busy"})
			c.SetStatus(nil)
		}))
		if !slices.Equal(got, want) {
			t.Errorf("after %q: got %v, want %v", before, got, want)
		}
	}
}

func TestDisplayHasNoNulls(t *testing.T) {
	got, err := json.Marshal(Display{ID: "a"})
	if want := `{"data":{},"metadata":{},"transient":{"display_id":"a"}}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
