package server

import (
	"strings"
	"unicode/utf8"

	"github.com/gpnb/gpnotes/kernelspec"
	"github.com/gpnb/gpnotes/kernelspec/internal/session"
	"github.com/gpnb/gpnotes/kernelspec/internal/wire"
)

func kernelInfo(*wire.Request) (object, error) {
	language := session.LanguageInfo()
	return object{
		"protocol_version":       wire.ProtocolVersion,
		"implementation":         "gpnb",
		"implementation_version": kernelspec.Version(),
		"language_info":          language,
		"banner":                 "gpnb: Gaussian processes and mixtures in Go. %help lists the commands.",
		"debugger":               false,
		"help_links": []object{
			{"text": "Go language", "url": "https://go.dev/ref/spec"},
			{"text": "Go standard library", "url": "https://pkg.go.dev/std"},
			{"text": "Gonum", "url": "https://pkg.go.dev/gonum.org/v1/gonum"},
		},
	}, nil
}

// codeAt reads a request's code, and its cursor as an offset in bytes. The
// protocol counts code points.
func codeAt(r *wire.Request) (code string, cursor int, err error) {
	var request struct {
		Code   string `json:"code"`
		Cursor *int   `json:"cursor_pos"`
	}
	if err := r.Decode(&request); err != nil || request.Cursor == nil {
		return request.Code, len(request.Code), err
	}
	points := []rune(request.Code)
	return request.Code, len(string(points[:min(max(*request.Cursor, 0), len(points))])), nil
}

func (s *server) complete(r *wire.Request) (object, error) {
	code, cursor, err := codeAt(r)
	if err != nil {
		return nil, err
	}
	from, matches := s.session.Complete(code, cursor)
	start, end := utf8.RuneCountInString(code[:from]), utf8.RuneCountInString(code[:cursor])
	texts, details := []string{}, []object{}
	for _, m := range matches {
		texts = append(texts, m.Text)
		details = append(details, object{"start": start, "end": end, "text": m.Text, "type": m.Kind, "signature": m.Type})
	}
	return object{
		"matches": texts, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": details},
	}, nil
}

func (s *server) inspect(r *wire.Request) (object, error) {
	code, cursor, err := codeAt(r)
	if err != nil {
		return nil, err
	}
	data := object{}
	if text := s.session.Inspect(code, cursor); text != "" {
		data["text/plain"] = text
	}
	return object{"found": len(data) > 0, "data": data, "metadata": object{}}, nil
}

func isComplete(r *wire.Request) (object, error) {
	code, _, err := codeAt(r)
	if err != nil {
		return nil, err
	}
	reply := object{"status": session.Completeness(code)}
	if reply["status"] == "incomplete" {
		last := code[strings.LastIndexByte(code, '\n')+1:]
		indent := last[:len(last)-len(strings.TrimLeft(last, " \t"))]
		if strings.HasSuffix(last, "{") || strings.HasSuffix(last, "(") {
			indent += "    "
		}
		reply["indent"] = indent
	}
	return reply, nil
}
