package search_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/gpnb/gpnotes/gpnb/search"
)

func TestGoalsAndRulesInWords(t *testing.T) {
	for want, got := range map[string]fmt.Stringer{
		"bring y between 1 and 2":   search.TargetRange("y", 1, 2),
		"bring y to at least 1":     search.TargetRange("y", 1, math.Inf(1)),
		"bring y to at most 2":      search.TargetRange("y", math.Inf(-1), 2),
		"confidence bound, κ = 1.5": search.ConfidenceBound(1.5),
	} {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
