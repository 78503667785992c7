package output

import (
	"encoding/json"
	"fmt"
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

func numbers(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintln(&text, i)
	}
	return text.String()
}

func printLines(c *Collector, text string) {
	for line := range strings.Lines(text) {
		c.Print(Stdout, []byte(line))
	}
}

func TestAFloodShowsItsStartItsEndAndHowMuchIsLeftOut(t *testing.T) {
	flood := numbers(0, 600_000)
	for _, write := range []func(*Collector){
		func(c *Collector) { printLines(c, flood) },
		func(c *Collector) { c.Print(Stdout, []byte(flood)) },
	} {
		outputs := collect(func(c *Collector) {
			write(c)
			c.Add(Error{Name: "Interrupted"})
		})
		if printed(outputs, Stdout) != numbers(0, 5000)+numbers(599_900, 600_000) {
			t.Error("the text is not the first 5,000 lines and the last 100")
		}
		// 5,000 numbers of four digits, 90,000 of five and 499,900 of six, each with its line's end
		if notice := printed(outputs, Stderr); !strings.Contains(notice, "594,900 lines (4,064,300 bytes) left out") {
			t.Errorf("notice %q", notice)
		}
		if last := outputs[len(outputs)-1]; last.Type() != "error" {
			t.Errorf("the last output is a %s", last.Type())
		}
	}
}

func TestAStoppedCellKeepsOnlyWhatIsQuickToDraw(t *testing.T) {
	for lines, want := range map[int]string{8000: numbers(0, 8000), 20_000: numbers(0, 5000) + numbers(19_900, 20_000)} {
		outputs := collect(func(c *Collector) {
			printLines(c, numbers(0, lines))
			c.Stopped()
		})
		if got := printed(outputs, Stdout); got != want {
			t.Errorf("of %d lines, %d bytes were sent, want %d", lines, len(got), len(want))
		}
	}
}

func TestAnEndlessLineIsCutBetweenCharacters(t *testing.T) {
	got := printed(collect(func(c *Collector) { c.Print(Stdout, []byte(strings.Repeat("日", 1e6)+"end")) }), Stdout)
	if !utf8.ValidString(got) || !strings.HasSuffix(got, "end") || len(got) > liveText.bytes+endText.bytes {
		t.Errorf("%d bytes, valid: %v", len(got), utf8.ValidString(got))
	}
}

func TestLongTextIsPreviewedAndThenSentWholeAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		outputs := collect(func(c *Collector) {
			printLines(c, numbers(0, 6000))
			time.Sleep(2 * previewEvery)
			c.Add(Display{Data: map[string]any{"text/plain": "figure"}})
			printLines(c, "after\n")
		})
		want := []string{"stream", "display_data", "update_display_data", "stream", "display_data", "stream"}
		if got := types(outputs); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if got := outputs[1].(Display).Data["text/plain"]; got != "… 1,000 lines (5,000 bytes) more so far …\n"+numbers(5990, 6000) {
			t.Errorf("the preview is %q", got)
		}
		if outputs[2].(Display).Data != nil || printed(outputs, Stdout) != numbers(0, 6000)+"after\n" {
			t.Error("the text did not take the preview's place")
		}
	})
}

func TestTakingTurnsOnTheTwoStreamsIsBoundedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // so that no preview comes due on a slow machine
		outputs := collect(func(c *Collector) {
			for i := range 100_000 {
				c.Print([]string{Stderr, Stdout}[i%2], fmt.Appendln(nil, i))
			}
		})
		if len(outputs) > maxOutputs+maxEndPieces+1 || !strings.HasSuffix(printed(outputs, Stdout), "\n99999\n") {
			t.Errorf("%d outputs, of which the last is %v", len(outputs), outputs[len(outputs)-1])
		}
	})
}

func TestEndlessDisplaysAreCutButAnimationsAreNot(t *testing.T) {
	for name, test := range map[string]struct {
		frame []Output
		want  int
	}{
		"new":     {[]Output{Display{}}, maxOutputs + 1},
		"updated": {[]Output{Display{ID: "a"}}, 2 * maxOutputs},
		"cleared": {[]Output{Clear{}, Display{}}, 4 * maxOutputs},
	} {
		outputs := collect(func(c *Collector) {
			for _, o := range slices.Repeat(test.frame, 2*maxOutputs) {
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
