package synthetic_test

import (
	"regexp"
	"testing"

	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
)

func TestStringsMatchAndDiffer(t *testing.T) {
	for _, pattern := range []string{
		`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`, `arn:aws:iam::(\d{12}):role/(.*)`, `^(\d+\.){3}\d+/\d+$`, `^\d+(Gi|Mi)$`, `^((((x?)*)*)*)*.$`,
	} {
		first, second := synthetic.Matching(pattern, 3, 0), synthetic.Matching(pattern, 3, 1)
		if matcher := regexp.MustCompile(pattern); !matcher.MatchString(first) || !matcher.MatchString(second) || first == second {
			t.Errorf("%s gives %q and %q", pattern, first, second)
		}
	}
}
