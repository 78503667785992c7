package server

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gpnb/gpnotes/kernelspec/internal/output"
	"github.com/gpnb/gpnotes/kernelspec/internal/wire"
)

// History lasts as long as the kernel, so there is one session of it.
const historySession = 1

const maxRemembered = 1000 // characters of a result

// history holds the cells in the order of their execution counts.
type history []entry

type entry struct {
	input  string
	result any // text, or nil
}

func (e *entry) record(result output.Result) {
	if text, ok := result.Data["text/plain"].(string); ok {
		e.result = fmt.Sprintf("%.*s", maxRemembered, text)
	}
}

type historyRequest struct {
	Access               string `json:"hist_access_type"`
	Output, Unique       bool
	Session, Start, Stop int
	N                    *int
	Pattern              string
}

func (h *history) answer(r *wire.Request) (object, error) {
	var request historyRequest
	if err := r.Decode(&request); err != nil {
		return nil, err
	}
	rows := [][]any{}
	for _, line := range h.find(request) {
		e := (*h)[line-1]
		var item any = e.input
		if request.Output {
			item = []any{e.input, e.result}
		}
		rows = append(rows, []any{historySession, line, item})
	}
	return object{"history": rows}, nil
}

// find returns the execution counts that a request selects, in order.
func (h *history) find(q historyRequest) (lines []int) {
	wanted := func(int, string) bool { return true }
	switch q.Access {
	case "range":
		q.N = nil
		wanted = func(line int, _ string) bool {
			return (q.Session == 0 || q.Session == historySession) && line >= q.Start && (q.Stop == 0 || line < q.Stop)
		}
	case "search":
		pattern, seen := glob(q.Pattern), map[string]bool{}
		wanted = func(_ int, input string) bool {
			again := seen[input]
			seen[input] = q.Unique
			return !again && pattern.MatchString(input)
		}
	}
	for i, e := range slices.Backward(*h) {
		if (q.N == nil || len(lines) < *q.N) && wanted(i+1, e.input) {
			lines = append(lines, i+1)
		}
	}
	slices.Reverse(lines)
	return lines
}

// glob compiles a pattern with * and ?. An empty one matches everything.
func glob(pattern string) *regexp.Regexp {
	if pattern == "" {
		pattern = "*"
	}
	return regexp.MustCompile(`(?s)^` + strings.NewReplacer(`\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(pattern)) + `$`)
}
