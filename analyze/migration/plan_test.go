package migration

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/shell"
	"github.com/iac-advisor/iac-advisor/internal/tooltest"
)

func mustPlan(t *testing.T, source Side, request Request) *Plan {
	t.Helper()
	plan, err := NewPlan(source, request)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestIDsAreNeverInvented(t *testing.T) {
	source := side(model.OpenTofu,
		hcl("aws_s3_bucket.named", `{"bucket":"logs"}`),
		hcl("aws_s3_bucket.prefixed", `{"bucket_prefix":"logs"}`),
		hcl("aws_vpc.unrecorded", `{}`),
		hcl("aws_vpc.recorded", `{}`, recording(map[string]any{"id": "vpc-1"})),
		hcl("aws_sns_topic.named", `{"name":"news"}`),
		hcl("aws_iam_role_policy_attachment.a", `{"role":"r","policy_arn":"arn:p"}`, recording(map[string]any{"id": "r-2026"})),
		hcl("aws_security_group_rule.a", `{}`, recording(map[string]any{"id": "sgrule-1"})),
		hcl("random_pet.a", `{}`, recording(map[string]any{"id": "wise-owl"})),
	)
	for tool, want := range map[model.Tool][]string{
		model.Pulumi:     {"logs", "", "", "vpc-1", "", "r/arn:p", "", ""},
		model.Crossplane: {"logs", "", "", "vpc-1", "news", "r-2026", "sgrule-1", ""},
	} {
		var got []string
		for _, mapping := range mustPlan(t, source, Request{To: tool}).Resources {
			got = append(got, mapping.ID)
			if mapping.Importable() == (mapping.ID == "") {
				t.Errorf("%s has the id %q, and is missing %q", mapping.From, mapping.ID, mapping.Missing)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("to %s (-want +got):\n%s", tool, diff)
		}
	}
}

func TestOnlyWhatIsImportedIsForgotten(t *testing.T) {
	plan := mustPlan(t, side(model.OpenTofu,
		hcl(`module.all["a"].aws_s3_bucket.this`, `{"bucket":"a"}`), hcl(`module.all["b"].aws_s3_bucket.this`, `{"bucket":"b"}`),
		hcl(`module.some.aws_s3_bucket.this`, `{"bucket":"c"}`), hcl(`module.some.aws_vpc.this`, `{}`),
		hcl(`aws_s3_bucket.split[0]`, `{"bucket":"d"}`), hcl(`aws_s3_bucket.split[1]`, `{"bucket":"e"}`),
	), Request{To: model.Pulumi, Only: Selection{"module.*", "aws_s3_bucket.split[0]"}})
	want := [][]string{{"module.all", "module.some.aws_s3_bucket.this"}, {"aws_s3_bucket.split[0]"}}
	if diff := cmp.Diff(want, [][]string{plan.Forget, plan.ForgetInstances}); diff != "" {
		t.Error(diff)
	}
}

func TestNamesSuitTheirTool(t *testing.T) {
	names := func(plan *Plan) (names []string) {
		for _, mapping := range plan.Resources {
			names = append(names, mapping.Name)
		}
		return names
	}
	got := slices.Concat(
		names(mustPlan(t, side(model.Pulumi, program(pulumiBucket, "1 a", `{}`), program(pulumiBucket, "1-a", `{}`), program(pulumiBucket, "é", `{}`)), Request{To: model.OpenTofu})),
		names(mustPlan(t, side(model.OpenTofu, hcl(`module.Net.aws_vpc.a_b["C"]`, `{}`)), Request{To: model.Crossplane})),
	)
	if diff := cmp.Diff([]string{"_1_a", "_1_a_2", "resource", "net-a-b-c"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestChangesNameTheirResources(t *testing.T) {
	plan := mustPlan(t, side(model.OpenTofu,
		hcl("aws_s3_bucket.kept", `{"bucket":"a"}`, func(r *model.Resource) { r.Lifecycle.Protect = true }),
		hcl("aws_s3_bucket.plain", `{"bucket":"b"}`),
	), Request{To: model.Pulumi})
	got := map[string][]string{}
	for _, change := range plan.Changes {
		got[change.Topic] = change.Resources
	}
	want := map[string][]string{
		"protection": {"aws_s3_bucket.kept"}, "auto-naming": {"aws_s3_bucket.kept", "aws_s3_bucket.plain"},
		"preview": {}, "provider configuration": {},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestArgumentsStayText(t *testing.T) {
	args := []string{`a["b c"]`, "$(echo x)", "`echo x`", "it's", "a;b", "*", "~", "", "a\nb", "x y"}
	out, err := exec.CommandContext(t.Context(), tooltest.Need(t, "sh"), "-c", shell.Command(append([]string{"printf", "%s|"}, args...)...)).Output()
	if want := strings.Join(args, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("the shell saw %q (%v), want %q", out, err, want)
	}
}
