package normal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// regionFields say where a resource is, by the name that any tool has for its provider.
var regionFields = map[string][]string{
	"aws": {"region"}, "aws-native": {"region"},
	"google": {"zone", "location", "region"}, "gcp": {"zone", "location", "region"},
	"azurerm": {"location"}, "azure": {"location"}, "azure-native": {"location"},
}

var googleZone = regexp.MustCompile(`^([a-z]+-[a-z]+\d+)-[a-z]$`)

// setRegion sets the field region for a resource that is in one: to its own, or else its provider's.
func (f *form) setRegion() {
	service := awsService.FindStringSubmatch(f.resource.Type)
	if service != nil && slices.Contains(globalAWSServices, service[1]+service[2]) {
		delete(f.fields, "region")
		return
	}
	fields := regionFields[cmp.Or(f.cloud(), f.resource.Provider.Name)]
	for _, name := range fields {
		value, isSet := f.fields[name]
		if text, isText := value.(string); isSet && (isText && text != "" || value == nil) && f.isPlace(name) {
			f.noteOrigin(model.Path{"region"}, f.origins[name])
			f.putRegion(text)
			return
		}
	}
	switch {
	case fields == nil || f.newest == nil:
	case f.isPlace(fields[len(fields)-1]) || service != nil:
		f.putRegion(f.resource.Provider.Region)
	case slices.ContainsFunc(fields, f.isPlace):
		// It is in its provider's default zone, which the graph does not have.
		f.putRegion("")
	case f.tool == model.Crossplane && f.field("region").Type == cty.NilType:
		// Upjet asks even some global types for a region, in which it calls the API.
		delete(f.fields, "region")
	}
}

var (
	// awsService matches the types of aws-native, and of Crossplane's community provider. No schema says which of them are global.
	awsService        = regexp.MustCompile(`^aws-native:(\w+):|\.(\w+)\.aws\.crossplane\.io$`)
	globalAWSServices = []string{"cloudfront", "globalaccelerator", "iam", "networkmanager", "organizations", "route53", "shield"}
)

// isPlace reports whether the type may have a field that names a place. Some have a block of that name.
func (t *Type) isPlace(name string) bool {
	declared, has := t.newest.Field(name)
	return t.newest == nil || has && declared.Type == cty.String
}

// putRegion spells a region one way: West Europe is westeurope, and the zone europe-west1-b is in europe-west1.
func (f *form) putRegion(place string) {
	// Google also takes a link to the place.
	name := place[strings.LastIndex(place, "/")+1:]
	region := googleZone.ReplaceAllString(strings.ToLower(strings.ReplaceAll(name, " ", "")), "$1")
	switch region {
	case "":
		f.fields["region"] = nil
	case "global":
		delete(f.fields, "region")
	default:
		f.fields["region"] = region
	}
}
