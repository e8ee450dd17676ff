package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
)

const validationOptions = "domain_validation_options"

// withValidationOptions adds to an ACM certificate what the provider knows of it in a plan: one record
// to validate for each of its domains. Nearly every certificate has a for_each over those.
func withValidationOptions(certificate *value.Value, unknown func(model.Path) *value.Value) *value.Value {
	domains, known := certificateDomains(certificate)
	if !known {
		return certificate
	}
	options := make([]*value.Value, len(domains))
	for n, domain := range domains {
		fields := map[string]*value.Value{"domain_name": value.Text(domain)}
		for _, name := range []string{"resource_record_name", "resource_record_type", "resource_record_value"} {
			fields[name] = unknown(model.Path{validationOptions, domain, name}).Typed(cty.String)
		}
		options[n] = value.Mapping(value.Object, fields)
	}
	set, err := value.Sequence(value.Tuple, options).Convert(cty.Set(cty.DynamicPseudoType))
	if err != nil {
		return certificate
	}
	return certificate.WithField(validationOptions, set)
}

// certificateDomains returns the names of a certificate that is validated by DNS.
func certificateDomains(inputs *value.Value) (domains []string, known bool) {
	method, domain := inputs.Field("validation_method"), inputs.Field("domain_name")
	if method == nil || method.Str() != "DNS" || domain == nil {
		return nil, false
	}
	names := []*value.Value{domain}
	if others := inputs.Field("subject_alternative_names"); others != nil {
		if others.Opaque() || others.Has(value.Sensitive) {
			return nil, false
		}
		names = append(names, others.Items()...)
	}
	for _, name := range names {
		if name.Kind() != value.String || name.Has(value.Sensitive) {
			return nil, false
		}
		domains = append(domains, name.Str())
	}
	slices.Sort(domains)
	return slices.Compact(domains), true
}
