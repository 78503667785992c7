package notebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Kernel executes the cells of one notebook.
type Kernel interface {
	// Execute runs code as In [count] and hands publish the messages of
	// Jupyter's IOPub channel, from any goroutine. A cell that fails publishes
	// an "error" message. The cell is interrupted when ctx ends.
	Execute(ctx context.Context, code string, count int, publish func(msgType string, content any))
	// LanguageInfo returns the language_info of a kernel_info_reply.
	LanguageInfo() any
	Close()
}

// The cell tags that change a run. They mean the same to nbclient.
const (
	tagMayFail = "raises-exception"
	tagSkip    = "skip-execution"
)

// Execute runs the notebook's code cells in order and replaces their outputs.
// It stops at a cell that fails, and leaves the cells after it without outputs.
func (nb *Notebook) Execute(ctx context.Context, k Kernel) error {
	if err := nb.setMetadata("language_info", k.LanguageInfo()); err != nil {
		return err
	}
	var queue []int
	for i, c := range nb.Cells {
		if c.Type == Code && !c.Tagged(tagSkip) {
			c.Count, c.Outputs = nil, nil
			if strings.TrimSpace(string(c.Source)) != "" {
				queue = append(queue, i)
			}
		}
	}
	r := &recorder{displays: map[string][]*Output{}}
	defer func() {
		for _, i := range queue {
			nb.Cells[i].Outputs = settle(nb.Cells[i].Outputs)
		}
	}()
	for done, i := range queue {
		c := nb.Cells[i]
		c.Count = new(done + 1)
		r.begin(c)
		k.Execute(ctx, string(c.Source), *c.Count, r.publish)
		r.begin(nil)
		if err := cmp.Or(r.err, c.failure(), context.Cause(ctx)); err != nil {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(string(c.Source)), "\n")
			return fmt.Errorf("cell %d (In [%d]: %s) failed:\n%w", i+1, *c.Count, firstLine, err)
		}
	}
	return nil
}

// failure returns the error that the cell showed, unless it is allowed one.
func (c *Cell) failure() error {
	for _, o := range c.Outputs {
		if o.Type != Error || c.Tagged(tagMayFail) {
			continue
		}
		text := o.Plain()
		if !strings.Contains(text, o.EName) {
			text = o.EName + ": " + text
		}
		return errors.New(text)
	}
	return nil
}
