package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"unicode/utf8"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

var errNotText = errors.New("the content is not UTF-8 text")

func encodingFunctions() map[string]builtin {
	return map[string]builtin{
		"base64decode":     onText(1, decodeBase64),
		"base64encode":     mapText(func(text string) string { return toBase64([]byte(text)) }),
		"base64gunzip":     onText(1, gunzip),
		"base64gzip":       onText(1, compress),
		"csvdecode":        pure(stdlib.CSVDecodeFunc, csvSize),
		"jsondecode":       pure(stdlib.JSONDecodeFunc, jsonSize),
		"jsonencode":       neverEmpty(pure(stdlib.JSONEncodeFunc)),
		"textdecodebase64": onText(2, decodeCharset),
		"textencodebase64": onText(2, encodeCharset),
		"urldecode":        onText(1, func(args []string) (string, error) { return url.QueryUnescape(args[0]) }),
		"urlencode":        mapText(url.QueryEscape),
		"yamldecode":       pure(yaml.YAMLDecodeFunc, yamlSize),
		"yamlencode":       pure(yaml.YAMLEncodeFunc),
	}
}

// neverEmpty lets a comparison with "" be decided, as the real tool does when it knows how the text starts.
func neverEmpty(b builtin) builtin {
	run := b.run
	b.run = func(c call) (*value.Value, error) {
		result, err := run(c)
		if err == nil && isUnknown(result) && !isUnknown(c.args[0]) {
			result = result.NotEmpty()
		}
		return result, err
	}
	return b
}

func toBase64(content []byte) string { return base64.StdEncoding.EncodeToString(content) }

func asText(content []byte) (string, error) {
	if !utf8.Valid(content) {
		return "", errNotText
	}
	return string(content), nil
}

func decodeBase64(args []string) (string, error) {
	content, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", err
	}
	return asText(content)
}

// compress flushes before it closes, as OpenTofu does: the extra block is part of the result.
func compress(args []string) (string, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, args[0])
	err = errors.Join(err, writer.Flush(), writer.Close())
	return toBase64(packed.Bytes()), err
}

func gunzip(args []string) (string, error) {
	packed, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return "", err
	}
	// Text that is cut off here is over the limit on a value's size, and is refused for that.
	content, err := io.ReadAll(io.LimitReader(reader, source.MaxFileSize))
	return string(content), err
}

func charset(name string) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil, errArguments
	}
	return found, nil
}

func encodeCharset(args []string) (string, error) {
	to, err := charset(args[1])
	if err != nil {
		return "", err
	}
	content, err := to.NewEncoder().Bytes([]byte(args[0]))
	return toBase64(content), err
}

func decodeCharset(args []string) (string, error) {
	from, err := charset(args[1])
	if err != nil {
		return "", err
	}
	content, err := base64.StdEncoding.DecodeString(args[0])
	if err != nil {
		return "", err
	}
	content, err = from.NewDecoder().Bytes(content)
	if err != nil || bytes.ContainsRune(content, utf8.RuneError) {
		return "", errArguments
	}
	return string(content), nil
}
