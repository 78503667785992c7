package notebook

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// The types of output.
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Error   = "error"
)

// Output is one thing that a code cell showed. Which fields are set depends on
// its Type. They are in the order in which Jupyter writes them.
type Output struct {
	Data      Bundle          `json:"data,omitzero"`
	EName     string          `json:"ename,omitzero"`
	EValue    *string         `json:"evalue,omitzero"`
	Count     json.RawMessage `json:"execution_count,omitzero"` // a number or null
	Metadata  map[string]any  `json:"metadata,omitzero"`
	Name      string          `json:"name,omitzero"` // stdout or stderr
	Type      string          `json:"output_type"`
	Text      *Text           `json:"text,omitzero"`
	Traceback []string        `json:"traceback,omitzero"`
}

var terminalCodes = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")

// Plain returns the output as text, without a terminal's colour codes.
func (o *Output) Plain() string {
	var text string
	switch {
	case o.Text != nil:
		text = string(*o.Text)
	case len(o.Traceback) > 0:
		text = strings.Join(o.Traceback, "\n")
	case o.EValue != nil:
		text = o.EName + ": " + *o.EValue
	default:
		text = o.Data.Text("text/plain")
	}
	return terminalCodes.ReplaceAllString(text, "")
}

// Text is a string that a notebook's file may hold as a list of its lines.
type Text string

// UnmarshalJSON reads a string or a list of strings.
func (t *Text) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*t = Text(strings.Join(lines, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// MarshalJSON writes the list of lines.
func (t Text) MarshalJSON() ([]byte, error) {
	return encode(slices.AppendSeq([]string{}, strings.Lines(string(t))))
}

// Bundle is one value in several forms, by MIME type.
type Bundle map[string]any

// Text returns the form of the given type, or "" if there is none. Pictures
// other than SVG are in base64.
func (b Bundle) Text(mime string) string {
	switch form := b[mime].(type) {
	case string:
		return form
	case []any:
		var text strings.Builder
		for _, line := range form {
			s, _ := line.(string)
			text.WriteString(s)
		}
		return text.String()
	}
	return ""
}

// MarshalJSON writes the textual forms line by line, as Jupyter does.
func (b Bundle) MarshalJSON() ([]byte, error) {
	forms := make(object, len(b))
	for mime, form := range b {
		if strings.HasPrefix(mime, "text/") || mime == "image/svg+xml" || mime == "application/javascript" {
			form = Text(b.Text(mime))
		}
		forms[mime] = form
	}
	return encode(forms)
}

// blank reports whether the bundle shows nothing, as a finished progress bar does.
func (b Bundle) blank() bool {
	for _, form := range b {
		if form != "" {
			return false
		}
	}
	return true
}
