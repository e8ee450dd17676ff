package migration

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

const (
	pulumiBucket = "aws:s3/bucket:Bucket"
	pulumiQueue  = "aws:sqs/queue:Queue"
)

func resource(address, resourceType, name, inputs string, edits ...func(*model.Resource)) *model.Resource {
	r := &model.Resource{Address: address, Type: resourceType, Name: name}
	if err := json.Unmarshal([]byte(inputs), &r.Inputs); err != nil {
		panic(err)
	}
	for _, edit := range edits {
		edit(r)
	}
	return r
}

func hcl(address, inputs string, edits ...func(*model.Resource)) *model.Resource {
	block := (&member{Resource: &model.Resource{Address: address}}).blocks()
	parts := strings.Split(block[len(block)-1], ".")
	return resource(address, parts[len(parts)-2], parts[len(parts)-1], inputs, edits...)
}

func program(resourceType, name, inputs string, edits ...func(*model.Resource)) *model.Resource {
	return resource("urn:"+name, resourceType, name, inputs, edits...)
}

func importing(id string) func(*model.Resource) {
	return func(r *model.Resource) { r.Lifecycle.Import, r.Lifecycle.ImportID = true, id }
}

func ignoringChanges(path string) func(*model.Resource) {
	return func(r *model.Resource) { r.Lifecycle.IgnoreChanges = []model.Path{model.ParsePath(path)} }
}

func unknownAt(path string) func(*model.Resource) {
	return func(r *model.Resource) { r.Unknown = append(r.Unknown, model.Unknown{Path: model.ParsePath(path)}) }
}

func secretAt(path string) func(*model.Resource) {
	return func(r *model.Resource) { r.Secrets = []model.Secret{{Path: model.ParsePath(path), Marked: true}} }
}

// recording puts the attributes in the state that side builds.
func recording(attributes map[string]any) func(*model.Resource) {
	return func(r *model.Resource) { r.Recorded = attributes }
}

func side(tool model.Tool, resources ...*model.Resource) Side {
	s := Side{Project: &model.Project{Tool: tool}, Graph: &model.Graph{Environment: model.DefaultEnvironment, Resources: resources}}
	for _, r := range resources {
		if r.Recorded != nil {
			s.Steps = append(s.Steps, &model.Step{Before: r, After: r})
			s.HasState = true
		}
	}
	return s
}

func TestPairing(t *testing.T) {
	type list = []*model.Resource
	for name, test := range map[string]struct {
		from, to   list
		configured map[string]string
		want       []string
	}{
		"an id outweighs a name": {
			from: list{hcl("aws_s3_bucket.a", `{"bucket":"one"}`), hcl("aws_s3_bucket.b", `{"bucket":"two"}`)},
			to:   list{program(pulumiBucket, "a", `{"bucket":"two"}`, importing("two")), program(pulumiBucket, "b", `{"bucket":"one"}`)},
			want: []string{"urn:b physical_name written", "urn:a import_id imported"},
		},
		"an id that ends in the name": {
			from: list{hcl("aws_sqs_queue.a", `{"name":"jobs"}`)},
			to:   list{program(pulumiQueue, "b", `{"name":"jobs"}`, importing("https://sqs.example.org/1/jobs"))},
			want: []string{"urn:b import_id imported"},
		},
		"an id that is not the state's": {
			from: list{hcl("aws_vpc.main", `{}`, recording(map[string]any{"id": "vpc-1"}))},
			to:   list{program("aws:ec2/vpc:Vpc", "main", `{}`, importing("vpc-2"))},
			want: []string{"urn:main logical_name written"},
		},
		"modules and keys in logical names": {
			from: list{hcl(`module.net.aws_vpc.this["eu.1"]`, `{}`), hcl(`aws_vpc.shared_net[0]`, `{}`)},
			to:   list{program("aws:ec2/vpc:Vpc", "sharedNet", `{}`), program("aws:ec2/vpc:Vpc", "net-this-eu-1", `{}`)},
			want: []string{"urn:net-this-eu-1 logical_name written", "urn:sharedNet logical_name written"},
		},
		"another type": {
			from: list{hcl("aws_s3_bucket.a", `{"bucket":"one"}`)},
			to:   list{program(pulumiQueue, "a", `{"name":"one"}`, importing("one"))},
			want: []string{"0 candidates"},
		},
		"imported twice": {
			from: list{hcl("aws_s3_bucket.a", `{"bucket":"one"}`)},
			to:   list{program(pulumiBucket, "a", `{}`, importing("one")), program(pulumiBucket, "b", `{}`, importing("one"))},
			want: []string{"2 candidates"},
		},
		"the configuration settles it": {
			from:       list{hcl("aws_vpc.a", `{}`), hcl("aws_vpc.b", `{}`)},
			to:         list{program("aws:ec2/vpc:Vpc", "b", `{}`)},
			configured: map[string]string{"aws_vpc.a": "b"},
			want:       []string{"urn:b configuration written", "0 candidates"},
		},
		"a provider that the catalog lacks": {
			from: list{hcl("github_team_membership.a", `{"team_id":"1"}`), hcl("github_team.a", `{}`)},
			to:   list{program("github:index/teamMembership:TeamMembership", "a", `{}`, importing("1")), program("github:index/crew:Crew", "a", `{}`)},
			want: []string{"urn:a logical_name imported", "0 candidates, in doubt"},
		},
	} {
		pairs, _, err := Check(side(model.OpenTofu, test.from...), side(model.Pulumi, test.to...), Question{Configured: test.configured})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, pair := range pairs {
			switch {
			case pair.To != nil:
				got = append(got, fmt.Sprint(pair.To.Address, " ", pair.MatchedBy, " ", Stage(pair)))
			case pair.Doubt != "":
				got = append(got, fmt.Sprint(len(pair.Candidates), " candidates, in doubt"))
			default:
				got = append(got, fmt.Sprint(len(pair.Candidates), " candidates"))
			}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSelection(t *testing.T) {
	from := side(model.OpenTofu, hcl(`module.net["a"].aws_vpc.this[0]`, `{}`), hcl(`module.network.aws_vpc.this`, `{}`))
	for glob, want := range map[string]int{"module.net": 1, `module.net["a"]`: 1, "module.net.aws_vpc.this": 1, "*.aws_vpc.*": 2, "module.net*": 2, "aws_vpc.this": 0} {
		pairs, _, err := Check(from, side(model.Pulumi), Question{Only: Selection{glob}})
		if len(pairs) != want || errors.Is(err, ErrNothingSelected) != (want == 0) {
			t.Errorf("%s selects %d (%v), want %d", glob, len(pairs), err, want)
		}
	}
}

func TestSameObject(t *testing.T) {
	for ids, want := range map[[2]string]bool{
		{"projects/p/global/networks/main", "p/main"}:       true,
		{"projects/p/global/networks/main", "q/main"}:       false,
		{"vpc-1", "vpc-1@eu-west-1"}:                        true,
		{"arn:aws:iam::1:role/deploy", "deploy"}:            true,
		{"/resourceGroups/Shop", "/resourcegroups/shop"}:    true,
		{"deploy/arn:policy/read", "build/arn:policy/read"}: false,
		{"logs", ""}: false,
	} {
		if got := sameObject(ids[0], ids[1]); got != want {
			t.Errorf("sameObject(%q) = %v", ids, got)
		}
	}
}
