package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/iac-advisor/iac-advisor/internal/model"
	schemas "github.com/iac-advisor/iac-advisor/schemas/provider"
)

func TestClearSecretsAreOutputs(t *testing.T) {
	library := schemas.New()
	for token, fields := range clearSecrets() {
		name, _, _ := strings.Cut(token, ":")
		declared := library.Select(schemas.Requirement{Source: "pulumi/" + name})
		schema, _ := declared.Type(schemas.Data, token)
		if schema == nil {
			schema, _ = declared.Type(schemas.Resource, token)
		}
		for _, field := range fields {
			// The nested results of functions are not recorded.
			top, _, _ := strings.Cut(field, ".")
			if _, found := schema.Field(top); !found {
				t.Errorf("%s has no output %s", token, field)
			}
		}
	}
}

func TestNativeTypesHaveReplacingFields(t *testing.T) {
	for token, field := range map[string]string{"aws-native:s3:Bucket": "bucketName", "azure-native:storage:StorageAccount": "isHnsEnabled"} {
		if entry := Lookup(model.Pulumi, token); !entry.HoldsData || !Covers(entry.ForceNew, model.Path{field}) {
			t.Errorf("%s is %+v", token, entry)
		}
	}
}

func TestAzureNativeFillsInAndRespellsALocation(t *testing.T) {
	entry, location := Lookup(model.Pulumi, "azure-native:sql:Server"), model.Path{"location"}
	if !Covers(entry.Computed, location) || entry.Sameness(location, "West Europe", "westeurope") != Same || entry.Sameness(location, "westus", "eastus") != Different {
		t.Errorf("the entry is %+v", entry)
	}
}

func TestCuratedNativeFieldsAreInputs(t *testing.T) {
	library := schemas.New()
	for _, name := range []string{"aws-native", "azure-native"} {
		for _, r := range curatedTypes(t, name) {
			schema, _ := library.Select(schemas.Requirement{Source: "pulumi/" + name}).Type(schemas.Resource, r.pulumi)
			for _, field := range slices.Concat(strings.Fields(r.curated.Name), r.curated.Within, r.curated.ForceNew) {
				if described, _ := schema.Field(strings.Split(field, ".")...); !described.Required && !described.Optional {
					t.Errorf("%s has no input %s", r.pulumi, field)
				}
			}
		}
	}
}
