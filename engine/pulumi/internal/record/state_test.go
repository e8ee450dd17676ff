package record

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const resources = `{"resources": [
{"urn": "urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev", "type": "pulumi:pulumi:Stack", "outputs": {"apiToken": "q8Zr41-LmX90a", "url": "x"}},
{"urn": "urn:pulumi:dev::shop::pulumi:providers:aws::default_7_0_0", "type": "pulumi:providers:aws", "custom": true},
{"urn": "urn:pulumi:dev::shop::aws:rds/instance:Instance::open", "type": "aws:rds/instance:Instance", "custom": true,
 "inputs": {"__defaults": ["port"], "port": 5432, "identifier": "open1a2b3c4", "password": "w4Kp0-ZZr7qe"}, "outputs": {"password": "w4Kp0-ZZr7qe"}},
{"urn": "urn:pulumi:dev::shop::aws:rds/instance:Instance::safe", "type": "aws:rds/instance:Instance", "custom": true, "delete": true},
{"urn": "urn:pulumi:dev::shop::aws:rds/instance:Instance::safe", "type": "aws:rds/instance:Instance", "custom": true,
 "inputs": {"identifier": "by-hand", "password": {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "v1:abc"}}}
]}`

func TestReadState(t *testing.T) {
	for _, envelope := range []string{`{"version": 3, "deployment": %s}`, `{"version": 3, "checkpoint": {"latest": %s}}`} {
		g, err := ReadState("state.json", fmt.Appendf(nil, envelope, resources))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, resource := range g.Resources {
			got = append(got, fmt.Sprint(resource.Name, " ", resource.Inputs, " ", resource.Recorded))
		}
		for _, fact := range g.Facts {
			got = append(got, fmt.Sprint(fact.Location, " ", fact.Fields()["path"], " ", fact.Fields()["evidence"]))
		}
		want := []string{
			"open map[password:<nil>] map[password:<nil>]", "safe map[identifier:by-hand password:<nil>] map[]",
			"state.json:2:1 apiToken name", "state.json:4:1 password schema",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestReadStateRefusesOtherFiles(t *testing.T) {
	for content, want := range map[string]string{"{\n  oops": "line 2 does not parse", `{"version": 4, "resources": []}`: "no Pulumi state", "[]": "no Pulumi state"} {
		if _, err := ReadState("state.json", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("for %q the error is %v", content, err)
		}
	}
}
