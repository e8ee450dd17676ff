package tfplugin

import (
	"context"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

var nestingModes = map[uint64]tfjson.SchemaNestingMode{
	1: tfjson.SchemaNestingModeSingle, 2: tfjson.SchemaNestingModeList, 3: tfjson.SchemaNestingModeSet,
	4: tfjson.SchemaNestingModeMap, 5: tfjson.SchemaNestingModeGroup,
}

// Schema returns what `tofu providers schema -json` prints for the provider, without the descriptions.
// Some providers answer no other call before this one.
func (p *Plugin) Schema(ctx context.Context) (*tfjson.ProviderSchema, error) {
	const provider, resources, dataSources, functions, ephemerals = 1, 2, 3, 7, 8
	reply, diagnostics, err := p.call(ctx, method{"GetSchema", "GetProviderSchema", 4}, nil)
	if err != nil {
		return nil, err
	}
	if err := diagnostics.first(); err != nil {
		return nil, err
	}
	d := &schemaDecoder{protocol: p.protocol, types: map[string]cty.Type{}}
	schema := &tfjson.ProviderSchema{
		ConfigSchema:             d.schema(parse(reply.first(provider))),
		ResourceSchemas:          decodeMap(reply[resources], d.schema),
		DataSourceSchemas:        decodeMap(reply[dataSources], d.schema),
		EphemeralResourceSchemas: decodeMap(reply[ephemerals], d.schema),
		Functions:                decodeMap(reply[functions], d.function),
	}
	return schema, d.err
}

func decodeMap[T any](entries [][]byte, decode func(message) T) map[string]T {
	const key, value = 1, 2
	decoded := map[string]T{}
	for _, raw := range entries {
		entry := parse(raw)
		decoded[entry.text(key)] = decode(parse(entry.first(value)))
	}
	return decoded
}

type schemaDecoder struct {
	protocol string
	// types saves parsing the same few types some hundred thousand times.
	types map[string]cty.Type
	err   error
}

func (d *schemaDecoder) schema(m message) *tfjson.Schema {
	const version, block = 1, 2
	return &tfjson.Schema{Version: m.number(version), Block: d.block(parse(m.first(block)))}
}

func (d *schemaDecoder) block(m message) *tfjson.SchemaBlock {
	const attributes, blockTypes, deprecated = 2, 3, 6
	block := &tfjson.SchemaBlock{
		Attributes: d.attributes(m[attributes]), NestedBlocks: map[string]*tfjson.SchemaBlockType{}, Deprecated: m.flag(deprecated),
	}
	for _, raw := range m[blockTypes] {
		const name, body, nesting, minItems, maxItems = 1, 2, 3, 4, 5
		nested := parse(raw)
		block.NestedBlocks[nested.text(name)] = &tfjson.SchemaBlockType{
			Block: d.block(parse(nested.first(body))), NestingMode: nestingModes[nested.number(nesting)],
			MinItems: nested.number(minItems), MaxItems: nested.number(maxItems),
		}
	}
	return block
}

func (d *schemaDecoder) attributes(encoded [][]byte) map[string]*tfjson.SchemaAttribute {
	const name, valueType, required, optional, computed, sensitive, deprecated, nestedType = 1, 2, 4, 5, 6, 7, 9, 10
	writeOnly := 11
	if d.protocol == "5" {
		writeOnly = 10
	}
	attributes := map[string]*tfjson.SchemaAttribute{}
	for _, raw := range encoded {
		m := parse(raw)
		attribute := &tfjson.SchemaAttribute{
			Required: m.flag(required), Optional: m.flag(optional), Computed: m.flag(computed),
			Sensitive: m.flag(sensitive), Deprecated: m.flag(deprecated), WriteOnly: m.flag(writeOnly),
		}
		if d.protocol == "6" && m[nestedType] != nil {
			const members, nesting = 1, 3
			object := parse(m.first(nestedType))
			attribute.AttributeNestedType = &tfjson.SchemaNestedAttributeType{
				Attributes: d.attributes(object[members]), NestingMode: nestingModes[object.number(nesting)],
			}
		} else {
			attribute.AttributeType = d.valueType(m.first(valueType))
		}
		attributes[m.text(name)] = attribute
	}
	return attributes
}

func (d *schemaDecoder) function(m message) *tfjson.FunctionSignature {
	const parameters, variadic, returns, returnType = 1, 2, 3, 1
	signature := &tfjson.FunctionSignature{ReturnType: d.valueType(parse(m.first(returns)).first(returnType))}
	for _, raw := range m[parameters] {
		signature.Parameters = append(signature.Parameters, d.parameter(parse(raw)))
	}
	if m[variadic] != nil {
		signature.VariadicParameter = d.parameter(parse(m.first(variadic)))
	}
	return signature
}

func (d *schemaDecoder) parameter(m message) *tfjson.FunctionParameter {
	const name, valueType, nullable = 1, 2, 3
	return &tfjson.FunctionParameter{Name: m.text(name), Type: d.valueType(m.first(valueType)), IsNullable: m.flag(nullable)}
}

func (d *schemaDecoder) valueType(text []byte) cty.Type {
	if known, ok := d.types[string(text)]; ok {
		return known
	}
	var parsed cty.Type
	if err := parsed.UnmarshalJSON(text); err != nil {
		d.err = fmt.Errorf("reading a type in the provider's schema: %w", err)
	}
	d.types[string(text)] = parsed
	return parsed
}
