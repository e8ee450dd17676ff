package iacadvisor_test

import (
	"fmt"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

const gapsIntroduction = `# Gaps

A gap is something that was not checked. Each has a code, a reason and a remedy. A gap is no finding, and
fails a run only under ` + "`--strict`" + `, unless its project could not be evaluated at all.

This list is made from the table in ` + "`internal/model/gaps.go`" + `.
`

func TestGapIndexIsCurrent(t *testing.T) {
	want, topic := gapsIntroduction, ""
	for _, gap := range model.GapCodes {
		if gap.Topic != topic {
			topic = gap.Topic
			want += fmt.Sprintf("\n## %s\n\n| Code | Meaning |\n|---|---|\n", topic)
		}
		want += fmt.Sprintf("| `%s` | %s |\n", gap.Code, gap.Meaning)
	}
	compareWithPage(t, "docs/gaps.md", want)
}
