package property

import (
	"encoding/json"
	"maps"
)

// The protocol and the state tag an object that is no plain map with these.
const (
	signatureKey       = "4dabf18193072939515e22adb298388d"
	secretSignature    = "1b47061264138c4ac30d75fd1eb44270"
	assetSignature     = "c44067f5952c0a294b673a41bacd8c17"
	archiveSignature   = "0def7320c3a5731c473e5ecbe6d01bc7"
	referenceSignature = "5cf8f73096256a8f31e491e813e4eb8e"
	outputSignature    = "d0e6a833031e9bbcd3f4e8bde6ca49a4"
)

// unknownText stands for an unknown value wherever the protocol has a string.
const unknownText = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// Decode reads a value as the protocol or a state file has it. depend, if not nil, is told the
// URNs that the value says it depends on.
func Decode(wire any, depend func(urn string)) any {
	return Map(wire, func(part any) any {
		if part == unknownText {
			return Unknown{}
		}
		if object, ok := part.(map[string]any); ok {
			return decodeObject(object, depend)
		}
		return part
	})
}

func decodeObject(object map[string]any, depend func(string)) any {
	switch signature := object[signatureKey]; signature {
	case secretSignature:
		return decodeSecret(object)
	case assetSignature, archiveSignature:
		delete(object, signatureKey)
		return Asset{Archive: signature == archiveSignature, Fields: object}
	case referenceSignature:
		urn, _ := object["urn"].(string)
		id, custom := object["id"]
		if custom && (id == nil || id == "") {
			id = Unknown{}
		}
		return Reference{urn, id}
	case outputSignature:
		return decodeOutput(object, depend)
	}
	return object
}

func decodeSecret(object map[string]any) Secret {
	if value, found := object["value"]; found {
		return Secret{value}
	}
	var shown any
	if text, ok := object["plaintext"].(string); ok && json.Unmarshal([]byte(text), &shown) == nil {
		return Secret{Decode(shown, nil)}
	}
	return Secret{Unknown{}}
}

func decodeOutput(object map[string]any, depend func(string)) any {
	dependencies, _ := object["dependencies"].([]any)
	for _, dependency := range dependencies {
		if urn, ok := dependency.(string); ok && depend != nil {
			depend(urn)
		}
	}
	value, known := object["value"]
	if !known {
		value = Unknown{}
	}
	if object["secret"] == true {
		return Secret{value}
	}
	return value
}

// Encode writes a value as the protocol has it.
func Encode(value any) any {
	return Map(value, func(part any) any {
		switch v := part.(type) {
		case Unknown:
			return unknownText
		case Secret:
			return map[string]any{signatureKey: secretSignature, "value": v.Value}
		case Reference:
			return encodeReference(v)
		case Asset:
			object := map[string]any{signatureKey: assetSignature}
			if v.Archive {
				object[signatureKey] = archiveSignature
			}
			maps.Copy(object, v.Fields)
			return object
		}
		return part
	})
}

func encodeReference(reference Reference) map[string]any {
	object := map[string]any{signatureKey: referenceSignature, "urn": reference.URN}
	if reference.ID != nil {
		object["id"], _ = reference.ID.(string)
	}
	return object
}

// EncodeOutput writes a value together with the URNs that it depends on.
func EncodeOutput(value any, dependencies []string) any {
	urns := make([]any, len(dependencies))
	for i, urn := range dependencies {
		urns[i] = urn
	}
	inner, secret := Unwrap(value)
	object := map[string]any{signatureKey: outputSignature, "dependencies": urns, "secret": secret}
	if !IsUnknown(inner) {
		object["value"] = Encode(inner)
	}
	return object
}
