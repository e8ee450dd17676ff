package inputs

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

var sdkFolder = flag.String("sdk", "", "the `folder` of an npm package to compare with, in place of the installed @pulumi/aws")

type sample struct {
	Token         string
	All, Required map[string]any
}

func readSamples(t *testing.T) ([]sample, *version.Version) {
	t.Helper()
	modules := filepath.Join(tooltest.NeedDir(t, "IAC_ADVISOR_TEST_SDKS"), "node_modules")
	folder := *sdkFolder
	if folder == "" {
		folder = filepath.Join(modules, "@pulumi", "aws")
	}
	cmd := exec.CommandContext(t.Context(), tooltest.Need(t, "node"), "testdata/samples.cjs", folder)
	cmd.Env, cmd.Stderr = append(os.Environ(), "NODE_PATH="+modules), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var samples []sample
	for line := range bytes.Lines(output) {
		var s sample
		if err := json.Unmarshal(line, &s); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, s)
	}
	var manifest struct{ Version *version.Version }
	text, _ := os.ReadFile(filepath.Join(folder, "package.json"))
	if err := json.Unmarshal(text, &manifest); err != nil || len(samples) == 0 {
		t.Fatalf("the package has %d resources: %v", len(samples), err)
	}
	return samples, manifest.Version
}

// The samples' values are made up, so only what is said of names and types counts.
func TestAcceptsWhatTheSDKDeclares(t *testing.T) {
	samples, sdkVersion := readSamples(t)
	checker := Checker{Library: provider.New(), Runtime: "yaml"}
	bridged, translated := 0, 0
	for _, s := range samples {
		of := Type{Token: s.Token, Version: sdkVersion}
		if _, fault := checker.Lookup(of); fault != nil {
			t.Error(fault.Message)
		}
		for _, inputs := range []map[string]any{s.All, s.Required} {
			for _, fault := range checker.Check(of, model.Values{Inputs: inputs}) {
				related := fault.Name == "" || strings.Contains(fault.Message, " when ")
				if fault.Problem == provider.Missing && !related || !isAboutValues(fault.Problem) {
					t.Errorf("%s (certain: %t)", fault.Message, fault.Certain)
				} else if fault.Problem == provider.Missing {
					t.Log("relation:", fault.Message)
				}
			}
		}
		if b := checker.bridge(of, s.All); b.schema != nil {
			bridged++
			if len(b.foreign) == 0 {
				translated++
			}
		}
	}
	t.Logf("%d resources, %d with a wrapped type, %d of those with an OpenTofu name for every input", len(samples), bridged, translated)
	if *sdkFolder == "" && translated < len(samples)*3/4 {
		t.Errorf("only %d of %d resources are translated whole", translated, len(samples))
	}
}
