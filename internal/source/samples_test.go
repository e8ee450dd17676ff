package source

import (
	"slices"
	"testing"
)

func TestSampleFolders(t *testing.T) {
	for file, want := range map[string][]string{
		"examples/full/main.tf":           {"examples"},
		"modules/db/test/fixture/main.tf": {"modules/db/test", "modules/db/test/fixture"},
		"Integration-Tests/xr.yaml":       {"Integration-Tests"},
		"app/__fixtures__/index.ts":       {"app/__fixtures__"},
		"envs/test/main.tf":               nil,
		"clusters/demo/xr.yaml":           nil,
		"contests/latest/main.tf":         nil,
		"zones/example.com/main.tf":       nil,
		"load-test/main.tf":               nil,
		"examples.tf":                     nil,
	} {
		if got := SampleFolders(file); !slices.Equal(got, want) {
			t.Errorf("%s is in %v, want %v", file, got, want)
		}
	}
}
