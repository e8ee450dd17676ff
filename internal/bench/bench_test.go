package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestMedian(t *testing.T) {
	peak := func(s sample) int64 { return s.peak }
	if got := median([]sample{{peak: 9}, {peak: 1}, {peak: 4}}, peak); got != 4 {
		t.Errorf("of three: got %d, want 4", got)
	}
	if got := median([]sample{{peak: 9}, {peak: 1}, {peak: 4}, {peak: 2}}, peak); got != 3 {
		t.Errorf("of four: got %d, want 3", got)
	}
}

func TestARunThatSkipsTheWorkIsRefused(t *testing.T) {
	verify := ours("", "", "", 5).verify
	if err := verify([]byte(`{"projects": [{"resources": 2}, {"resources": 3}]}`)); err != nil {
		t.Errorf("a full run: %v", err)
	}
	if err := verify([]byte(`{"projects": [{"resources": 4}]}`)); err == nil {
		t.Error("a run with too few resources passed")
	}
}

func TestTotalsCountPerRule(t *testing.T) {
	var result checked
	err := json.Unmarshal([]byte(`{
		"projects": [{"status": "partial", "resources": 7, "gaps": [{"code": "module-missing"}]}],
		"findings": [{"rule": "fixed-name", "severity": "warning"}, {"rule": "fixed-name", "severity": "error"}]}`), &result)
	if err != nil {
		t.Fatal(err)
	}
	counts := &totals{rules: map[string]*ruleCount{}, gaps: map[string]int{}}
	counts.add("one", &result, time.Second)
	counts.add("two", &result, time.Second)
	want := `repository checked partial failed resources findings time
one 0 1 0 7 2 1.0 s
two 0 1 0 7 2 1.0 s

rule errors warnings info repositories
fixed-name 2 2 0 2

gap count
module-missing 2
`
	if diff := cmp.Diff(want, strings.ReplaceAll(counts.String(), "\t", " ")); diff != "" {
		t.Error(diff)
	}
}
