package migration

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
	"github.com/iac-advisor/iac-advisor/schemas/provider"
)

type object = map[string]any

// A Manifest is what a managed resource holds besides its kind, its name and its external name.
type Manifest struct {
	Version string
	// Metadata may be nil.
	Metadata, Spec object
	// LeftOut are the source's inputs that Spec lacks: secrets, unknown values, and fields that the kind does not have.
	LeftOut []string
}

// notInUpjet are the arguments that a managed resource lacks, mostly because another kind manages them.
var notInUpjet = map[string]string{
	"aws_api_gateway_rest_api":     "policy",
	"aws_autoscaling_group":        "load_balancers target_group_arns",
	"aws_cloudfront_function":      "code",
	"aws_cloudtrail":               "advanced_event_selector event_selector insight_selector",
	"aws_docdb_cluster":            "cluster_members",
	"aws_instance":                 "security_groups",
	"aws_lambda_function":          "filename",
	"aws_network_acl":              "egress ingress",
	"aws_network_interface":        "attachment",
	"aws_opensearch_domain":        "access_policies",
	"aws_organizations_account":    "role_name",
	"aws_rds_cluster":              "iam_roles",
	"aws_route_table":              "propagating_vgws route",
	"aws_secretsmanager_secret":    "policy",
	"aws_security_group":           "egress ingress",
	"aws_vpc_endpoint":             "route_table_ids security_group_ids subnet_ids",
	"aws_vpc_peering_connection":   "accepter requester",
	"aws_wafv2_web_acl":            "rule",
	"azurerm_api_management":       "hostname_configuration",
	"azurerm_key_vault":            "access_policy",
	"azurerm_virtual_network":      "dns_servers subnet",
	"google_container_cluster":     "enable_k8s_beta_apis node_pool",
	"google_sql_database_instance": "instance_type",
	"aws_s3_bucket": "acceleration_status acl cors_rule grant lifecycle_rule logging object_lock_configuration policy " +
		"replication_configuration request_payer server_side_encryption_configuration versioning website",
}

// observing returns the Observe-only managed resource for a resource of OpenTofu.
func (c upjetConverter) observing(m *member, target *catalog.Entry) *Manifest {
	manifest := &Manifest{Version: "v1beta1", Spec: object{"managementPolicies": []string{"Observe"}}}
	forProvider, initProvider := locators(m, target), object{}
	inputs, hidden := m.knownInputs()
	for _, key := range slices.Sorted(maps.Keys(inputs)) {
		value, common := c.convert(inputs[key], key), m.entry.CommonKey(nil, key)
		switch {
		case m.onlyConcernsOpenTofu(key), key == m.entry.NameField && target.NameField == catalog.ExternalNameField:
		case slices.Contains(hidden, key), m.holdsSecretIn(key), value != nil && slices.Contains(strings.Fields(notInUpjet[m.Type]), key):
			manifest.LeftOut = append(manifest.LeftOut, key)
		case value == nil:
		case ignores(m, model.Path{key}) && forProvider[common] == nil:
			initProvider[common] = value
		default:
			forProvider[common] = value
		}
	}
	manifest.Spec["forProvider"] = forProvider
	if len(initProvider) > 0 {
		manifest.Spec["initProvider"] = initProvider
	}
	return manifest
}

func (m *member) onlyConcernsOpenTofu(key string) bool {
	return slices.Contains([]string{"timeouts", "tags_all", m.entry.PrefixField}, key) || strings.HasSuffix(key, "_wo_version") ||
		key == "deletion_policy" && strings.HasPrefix(m.Type, "google_")
}

// knownInputs returns the configured arguments with the default tags, and the state's value for each
// that is hidden. One of which any part stays hidden is listed, since a part of a list would remove the rest.
func (m *member) knownInputs() (inputs object, hidden []string) {
	inputs = object{}
	maps.Copy(inputs, m.Inputs)
	for _, path := range m.HiddenPaths() {
		if len(path) == 0 {
			continue
		}
		key, _ := path[0].(string)
		inputs[key] = m.recorded()[key]
		if inputs[key] == nil {
			hidden = append(hidden, key)
		}
	}
	if defaults, complete := m.defaultTags(); m.tagsKey() != "" && (len(defaults) > 0 || !complete) {
		key, tags := m.tagsKey(), object{}
		own, _ := inputs[key].(object)
		maps.Copy(tags, defaults)
		maps.Copy(tags, own)
		inputs[key] = tags
		if !complete || slices.Contains(slices.Collect(maps.Values(tags)), nil) {
			hidden = append(hidden, key)
		}
	}
	return inputs, hidden
}

func (m *member) holdsSecretIn(key string) bool {
	secrets := m.Secrets
	if m.before != nil {
		secrets = slices.Concat(secrets, m.before.Secrets)
	}
	return slices.ContainsFunc(secrets, func(s model.Secret) bool { return s.Path.HasPrefix(model.Path{key}) })
}

// locators returns the known fields that Crossplane needs beside the external name.
func locators(m *member, target *catalog.Entry) object {
	fields := object{}
	keys := slices.Concat(m.entry.ScopeFields, []string{"location", "zone", "project"})
	if target.NameField != catalog.ExternalNameField {
		keys = append(keys, m.entry.NameField)
	}
	for _, key := range keys {
		isLocator := slices.Contains(m.entry.ForceNew, key) || key == m.entry.NameField
		if value := m.text(key); key != "" && value != "" && isLocator {
			fields[m.entry.CommonKey(nil, key)] = value
		}
	}
	if region := m.region(); region != "" {
		fields["region"] = region
	}
	return fields
}

// An upjetConverter writes the arguments of one type as its managed resource takes them.
type upjetConverter struct {
	schema *provider.Schema
	entry  *catalog.Entry
}

// converterOf knows no field of a type that wraps none of OpenTofu's.
func (p *Plan) converterOf(m *member) upjetConverter {
	name, _, _ := strings.Cut(m.entry.ID, "_")
	schema, _ := p.schemas.Select(provider.Requirement{Source: name}).Type(provider.Resource, m.entry.ID)
	return upjetConverter{schema: schema, entry: m.entry}
}

// isObject knows that Upjet makes an object of a block that occurs at most once, but only in the types of SDKv2.
func (c upjetConverter) isObject(block provider.Field) bool {
	return block.Type.IsObjectType() || block.MaxItems == 1 && c.entry.Legacy
}

// convert returns nil for a value that is empty or secret, or that is no argument.
func (c upjetConverter) convert(value any, keys ...string) any {
	field, found := c.schema.Field(keys...)
	if !found || field.Sensitive || field.WriteOnly || field.Computed && !field.Optional && !field.Block {
		return nil
	}
	if len(field.Names) == 0 {
		return ofType(value, field.Type)
	}
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	var blocks []any
	for _, item := range items {
		given, _ := item.(object)
		block := object{}
		for key, inner := range given {
			if converted := c.convert(inner, append(slices.Clip(keys), key)...); converted != nil {
				block[c.entry.CommonKey(nil, key)] = converted
			}
		}
		blocks = append(blocks, block)
	}
	switch {
	case len(blocks) == 0:
		return nil
	case c.isObject(field):
		return blocks[0]
	}
	return blocks
}

// ofType converts a value as the provider would, since the API server converts nothing.
func ofType(value any, of cty.Type) any {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		if len(value) == 0 || !of.IsCollectionType() {
			return nil
		}
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = ofType(item, of.ElementType())
		}
		return items
	case object:
		if len(value) == 0 || !of.IsCollectionType() {
			return nil
		}
		entries := object{}
		for key, item := range value {
			if item != nil {
				entries[key] = ofType(item, of.ElementType())
			}
		}
		return entries
	}
	text := model.ScalarText(value)
	if whole, err := strconv.ParseInt(text, 10, 64); of == cty.Number && err == nil {
		return whole
	}
	if number, err := strconv.ParseFloat(text, 64); of == cty.Number && err == nil {
		return number
	}
	if of == cty.Bool {
		return text == "true"
	}
	return text
}
