package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/iac-advisor/iac-advisor/internal/model"
	schemas "github.com/iac-advisor/iac-advisor/schemas/provider"
)

// curatedTypes returns the curated types of the provider whose files have a name.
func curatedTypes(t *testing.T, file string) []*resourceType {
	t.Helper()
	p := providers()[slices.IndexFunc(providers(), func(p provider) bool { return p.file() == file })]
	var types []*resourceType
	for _, name := range slices.Sorted(maps.Keys(p.tables().curated)) {
		found := p.tables().find(p, name)
		if found == nil {
			t.Fatalf("%s is curated, but its provider does not publish it", name)
		}
		types = append(types, found)
	}
	return types
}

func TestEveryPublishedLineIsRead(t *testing.T) {
	for _, p := range providers() {
		if p.tables == nil {
			continue
		}
		for key := range p.tables().lines {
			if p.tables().find(p, key) == nil {
				t.Errorf("%s wraps a type that is not there", key)
			}
		}
	}
}

func TestEachCurationIsWhatTheWholeFileSays(t *testing.T) {
	files := []string{"upjet.yaml"}
	for _, p := range providers() {
		if curatedText(p.file()+".yaml") != "" {
			files = append(files, p.file()+".yaml")
		}
	}
	for _, file := range files {
		split := readCurations(file, "")
		whole := decode[map[string]*curation](curatedText(file))
		if len(split) != len(whole) {
			t.Errorf("%s has %d types, but splits into %d", file, len(whole), len(split))
		}
		for name, want := range whole {
			if got := split.of(name); !reflect.DeepEqual(got, want) {
				t.Errorf("%s is %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestNoTwoTypesShareAnAlias(t *testing.T) {
	for _, p := range providers() {
		if p.tables == nil {
			continue
		}
		owners := map[string]string{}
		for _, types := range []curations{p.tables().curated, p.tables().upjet} {
			for name := range types {
				c := types.of(name)
				for _, alias := range slices.Concat(c.Aliases, strings.Fields(c.Crossplane)) {
					if owners[alias] != "" {
						t.Errorf("%s stands for both %s and %s", alias, owners[alias], name)
					}
					owners[alias] = name
				}
			}
		}
	}
}

func TestCuratedTypesAreComplete(t *testing.T) {
	for _, file := range []string{"aws", "google", "azurerm", "kubernetes", "random", "tls"} {
		for _, r := range curatedTypes(t, file) {
			c := r.curated
			for fault, has := range map[string]bool{
				"was not probed":               !r.Probed,
				"has no Pulumi token":          Counterpart(r.id(), model.Pulumi) == "",
				"has a name and no scope":      c.Name != "" && !slices.Contains([]Scope{Global, Account, Region}, c.Scope),
				"describes a name it lacks":    c.Name == "" && (c.Prefix != "" || c.Scope != "" || c.IDIsName || c.ExternalName == "name"),
				"has a name that Pulumi lacks": r.pulumi != "" && c.Name != "" && Outputs(r.pulumi)[r.spell(model.Pulumi, c.Name)] == "",
				"has a bad external_name":      !slices.Contains([]string{"", "name", "id"}, c.ExternalName),
			} {
				if has {
					t.Errorf("%s %s", r.id(), fault)
				}
			}
		}
	}
}

func TestCuratedNativeTypesExist(t *testing.T) {
	if len(curatedTypes(t, "azure-native")) == 0 {
		t.Error("no type of azure-native is curated")
	}
	for kind, o := range objects() {
		id := Lookup(model.Crossplane, kind).ID
		if token := Counterpart(id, model.Pulumi); Outputs(token) == nil {
			t.Errorf("Pulumi has no %s", token)
		}
		if o.OpenTofu != "" && Lookup(model.OpenTofu, o.OpenTofu) == nil {
			t.Errorf("OpenTofu has no %s", o.OpenTofu)
		}
	}
}

func TestConditionsAreSoundAndConfirmed(t *testing.T) {
	text, err := os.ReadFile("../../engine/testdata/edits.yaml")
	var written map[string]struct{ Edits [][4]any }
	if err == nil {
		err = yaml.Load(text, &written)
	}
	if err != nil {
		t.Fatal(err)
	}
	confirmed := map[string]bool{}
	for name, resource := range written {
		resourceType, _, _ := strings.Cut(name, " ")
		for _, edit := range resource.Edits {
			confirmed[fmt.Sprint(resourceType, ".", edit[0])] = true
		}
	}
	all := decode[map[string]map[string][]condition](curatedText("conditions.yaml"))
	checkFieldsExist(t, all)
	for resourceType, fields := range all {
		if !reflect.DeepEqual(conditions(resourceType), fields) {
			t.Errorf("the conditions of %s are not those of the whole file", resourceType)
		}
		for field, list := range fields {
			for _, c := range list {
				if !slices.Contains([]Effect{Updates, Replaces, Ignored, Unmodelled, Unknowable}, c.Then) || c.Test != "" && tests[c.Test] == nil {
					t.Errorf("%s.%s has a bad then or test", resourceType, field)
				}
				if c.Then != Unknowable && !confirmed[resourceType+"."+field] {
					t.Errorf("no edit confirms %s.%s", resourceType, field)
				}
				for _, pattern := range slices.AppendSeq([]string{*cmp.Or(c.From, new("")), *cmp.Or(c.To, new(""))}, maps.Values(c.If)) {
					if _, err := regexp.Compile(pattern); err != nil {
						t.Errorf("%s.%s: %v", resourceType, field, err)
					}
				}
			}
		}
	}
}

func TestRefusalsNameRealFields(t *testing.T) {
	all := decode[map[string]map[string][]condition](curatedText("refusals.yaml"))
	checkFieldsExist(t, all)
	for resourceType, fields := range all {
		for field, list := range fields {
			for _, c := range list {
				if c.Reason == "" || tests[c.Test] == nil {
					t.Errorf("%s.%s needs a reason and a test", resourceType, field)
				}
			}
		}
	}
}

// checkFieldsExist holds every field that some conditions name against the provider's schema.
func checkFieldsExist(t *testing.T, types map[string]map[string][]condition) {
	t.Helper()
	library := schemas.New()
	for resourceType, fields := range types {
		name, _, _ := strings.Cut(resourceType, "_")
		schema, _ := library.Select(schemas.Requirement{Source: name}).Type(schemas.Resource, resourceType)
		for field, list := range fields {
			named := []string{field}
			for _, c := range list {
				named = slices.AppendSeq(named, maps.Keys(c.If))
			}
			for _, other := range named {
				if _, has := schema.Field(strings.Split(other, ".")...); !has {
					t.Errorf("%s has no field %s", resourceType, other)
				}
			}
		}
	}
}
