package tfplugin

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
)

// The protocol's generated Go code is internal to the modules that have it, so the few fields that
// are needed here are read and written by their numbers in tfplugin5.proto and tfplugin6.proto.

// A message holds the encoded values of each field, by its number.
type message map[int][][]byte

func parse(data []byte) message {
	m := message{}
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			break
		}
		value := data[protowire.SizeTag(number):size]
		if kind == protowire.BytesType {
			value, _ = protowire.ConsumeBytes(value)
		}
		m[int(number)] = append(m[int(number)], value)
		data = data[size:]
	}
	return m
}

func (m message) first(number int) []byte {
	if len(m[number]) == 0 {
		return nil
	}
	return m[number][0]
}

func (m message) text(number int) string { return string(m.first(number)) }

func (m message) number(number int) uint64 {
	value, _ := protowire.ConsumeVarint(m.first(number))
	return value
}

func (m message) flag(number int) bool { return m.number(number) != 0 }

// encode writes a message whose fields are numbered from 1.
func encode(fields ...[]byte) []byte {
	var data []byte
	for i, field := range fields {
		data = protowire.AppendTag(data, protowire.Number(i+1), protowire.BytesType)
		data = protowire.AppendBytes(data, field)
	}
	return data
}

// encodeValues writes a message of a string and then DynamicValues.
func encodeValues(head string, of cty.Type, values ...cty.Value) ([]byte, error) {
	fields := [][]byte{[]byte(head)}
	for _, value := range values {
		packed, err := msgpack.Marshal(value, of)
		if err != nil {
			return nil, err
		}
		fields = append(fields, encode(packed))
	}
	return encode(fields...), nil
}

func decodeValue(dynamicValue []byte, of cty.Type) (cty.Value, error) {
	return msgpack.Unmarshal(parse(dynamicValue).first(1), of)
}

// decodePath returns the attribute names in an AttributePath, without its indexes and keys.
func decodePath(attributePath []byte) []string {
	var names []string
	for _, step := range parse(attributePath)[1] {
		if name := parse(step).first(1); name != nil {
			names = append(names, string(name))
		}
	}
	return names
}

func decodeErrors(encoded [][]byte) Diagnostics {
	const severity, summary, detail, attribute, isError = 1, 2, 3, 4, 1
	var found Diagnostics
	for _, raw := range encoded {
		if d := parse(raw); d.number(severity) == isError {
			found = append(found, Diagnostic{Summary: d.text(summary), Detail: d.text(detail), Path: decodePath(d.first(attribute))})
		}
	}
	return found
}

// rawCodec passes encoded messages through gRPC.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(v any) ([]byte, error) { return v.([]byte), nil }

func (rawCodec) Unmarshal(data []byte, v any) error {
	*v.(*[]byte) = append([]byte(nil), data...)
	return nil
}
