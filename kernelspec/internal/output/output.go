// Package output holds what a cell shows, and gathers it into few, bounded messages.
package output

import "encoding/json"

// Output is one thing that a cell shows. It marshals to the content of the
// Jupyter message that Type names.
type Output interface{ Type() string }

// The names of the two streams.
const (
	Stdout = "stdout"
	Stderr = "stderr"
)

// Stream is printed text.
type Stream struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Display is a value in one or more MIME types.
type Display struct {
	Data, Metadata map[string]any
	ID             string // lets later outputs replace this one
	Update         bool   // replaces the displays of the same ID
}

// Result is the value of a cell's last expression.
type Result struct {
	Data, Metadata map[string]any
	Count          int
}

// Error is a cell's failure.
type Error struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

// Clear removes what the cell has shown.
type Clear struct {
	Wait bool `json:"wait"` // until there is something new to show
}

// Type implements [Output].
func (Stream) Type() string { return "stream" }

// Type implements [Output].
func (d Display) Type() string {
	if d.Update {
		return "update_display_data"
	}
	return "display_data"
}

// Type implements [Output].
func (Result) Type() string { return "execute_result" }

// Type implements [Output].
func (Error) Type() string { return "error" }

// Type implements [Output].
func (Clear) Type() string { return "clear_output" }

func (e Error) Error() string { return e.Name + ": " + e.Value }

// MarshalJSON gives the content of a display_data or update_display_data message.
func (d Display) MarshalJSON() ([]byte, error) {
	transient := map[string]any{}
	if d.ID != "" {
		transient["display_id"] = d.ID
	}
	return json.Marshal(map[string]any{"data": object(d.Data), "metadata": object(d.Metadata), "transient": transient})
}

// MarshalJSON gives the content of an execute_result message.
func (r Result) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"data": object(r.Data), "metadata": object(r.Metadata), "execution_count": r.Count})
}

// object keeps a nil map from becoming null, which clients refuse.
func object(m map[string]any) map[string]any {
	if m == nil {
		return map[string]any{}
	}
	return m
}
