package notebook

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// recorder turns a kernel's messages into cells' outputs, as a Jupyter client does.
type recorder struct {
	mu        sync.Mutex
	cell      *Cell                // the one that is running, or nil
	displays  map[string][]*Output // by display id; an update may reach an earlier cell
	clearNext bool                 // a clear_output is waiting for the next output
	err       error                // from messages that could not be read
}

// message is the content of any message that changes outputs.
type message struct {
	Output
	Wait      bool `json:"wait"`
	Transient struct {
		DisplayID string `json:"display_id"`
	} `json:"transient"`
}

// begin sends what is published from now on to cell, or nowhere if it is nil.
func (r *recorder) begin(cell *Cell) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cell, r.clearNext = cell, false
}

// publish takes one message of the IOPub channel.
func (r *recorder) publish(msgType string, content any) {
	const update, clearOutput = "update_display_data", "clear_output"
	if !slices.Contains([]string{Stream, Display, Result, Error, update, clearOutput}, msgType) {
		return
	}
	var m message
	err := convert(content, &m)

	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.cell == nil:
	case err != nil:
		r.err = errors.Join(r.err, err)
	case msgType == update:
		for _, shown := range r.displays[m.Transient.DisplayID] {
			*shown = *newOutput(shown.Type, m.Output, shown.Count)
		}
	case msgType == clearOutput && m.Wait:
		r.clearNext = true
	case msgType == clearOutput:
		r.cell.Outputs = nil
	default:
		r.add(msgType, m)
	}
}

func (r *recorder) add(msgType string, m message) {
	if r.clearNext {
		r.cell.Outputs, r.clearNext = nil, false
	}
	o := newOutput(msgType, m.Output, json.RawMessage(strconv.Itoa(*r.cell.Count)))
	r.cell.Outputs = append(r.cell.Outputs, o)
	if id := m.Transient.DisplayID; id != "" {
		r.displays[id] = append(r.displays[id], o)
	}
}

// newOutput returns from with just the fields that the file format demands of its type.
func newOutput(outputType string, from Output, count json.RawMessage) *Output {
	o := &Output{Type: outputType}
	switch outputType {
	case Stream:
		o.Name, o.Text = from.Name, cmp.Or(from.Text, new(Text))
	case Error:
		o.EName, o.EValue = from.EName, cmp.Or(from.EValue, new(string))
		o.Traceback = append([]string{}, from.Traceback...)
	case Result:
		o.Count = count
		fallthrough
	case Display:
		o.Data, o.Metadata = from.Data, object{}
		maps.Copy(o.Metadata, from.Metadata)
	}
	return o
}

// settle removes from outputs what depends on timing: displays that were
// emptied again, and the places where printed text was cut into messages.
func settle(outputs []*Output) []*Output {
	outputs = slices.DeleteFunc(outputs, func(o *Output) bool {
		return (o.Type == Display || o.Type == Result) && o.Data.blank()
	})
	var settled []*Output
	for len(outputs) > 0 {
		first := outputs[0]
		settled = append(settled, first)
		if first.Type != Stream {
			outputs = outputs[1:]
			continue
		}
		var text strings.Builder
		for len(outputs) > 0 && outputs[0].Type == Stream && outputs[0].Name == first.Name {
			text.WriteString(string(*outputs[0].Text))
			outputs = outputs[1:]
		}
		first.Text = new(Text(text.String()))
	}
	return settled
}
