package patchtransform

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/adler32"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// text compiles a string transform.
func (c *compiler) text(in stringInput, path model.Path) transform {
	switch kind := c.orDefault(in.Type, "Format"); kind {
	case "Format":
		format := need(c, in.Format, path.Child("fmt"), "format transform requires a format")
		return func(value any) (any, error) { return sprintf(format, value) }
	case "Convert":
		conversion := need(c, in.Convert, path.Child("convert"), "convert transform requires a conversion type")
		return func(value any) (any, error) { return convertText(conversion, value) }
	case "TrimPrefix", "TrimSuffix":
		affix := need(c, in.Trim, path.Child("trim"), "trim transform requires a trim value")
		trim := strings.TrimPrefix
		if kind == "TrimSuffix" {
			trim = strings.TrimSuffix
		}
		return func(value any) (any, error) { return trim(fmt.Sprint(value), affix), nil }
	case "Regexp":
		return c.capture(in, path.Child("regexp"))
	case "Join":
		return join(need(c, in.Join, path.Child("join"), "join transform requires a join").Separator, c.Legacy)
	case "Replace":
		return c.replace(in, path.Child("replace"))
	case "":
		c.required(path.Child("type"), "string transform type is required")
	default:
		c.invalid(path.Child("type"), kind, "unknown string transform type")
	}
	return nil
}

func sprintf(format string, values ...any) (string, error) {
	longest := 0
	for _, value := range values {
		longest = max(longest, len(fmt.Sprint(value)))
	}
	if function.FormatSize(format, longest) > 4*function.MaxText {
		return "", function.ErrTooLong
	}
	return fmt.Sprintf(format, values...), nil
}

func (c *compiler) capture(in stringInput, path model.Path) transform {
	config := need(c, in.Regexp, path, "regexp transform requires a regexp")
	if config.Match == "" {
		c.required(path.Child("match"), "regexp transform requires a match")
	}
	pattern := c.regexp(config.Match, path.Child("match"))
	return func(value any) (any, error) {
		groups := pattern.FindStringSubmatch(fmt.Sprint(value))
		if config.Group < 0 || config.Group >= len(groups) {
			return nil, fmt.Errorf("regexp %q had no matches for group %d", config.Match, config.Group)
		}
		return groups[config.Group], nil
	}
}

func (c *compiler) replace(in stringInput, path model.Path) transform {
	config := need(c, in.Replace, path, "replace transform requires a replace")
	if config.Search == "" {
		c.required(path.Child("search"), "replace transform requires a search")
	}
	return func(value any) (any, error) {
		text := fmt.Sprint(value)
		if strings.Count(text, config.Search)*len(config.Replace) > function.MaxText {
			return nil, function.ErrTooLong
		}
		return strings.ReplaceAll(text, config.Search, config.Replace), nil
	}
}

func join(separator string, legacy bool) transform {
	return func(value any) (any, error) {
		items, ok := value.([]any)
		if !ok {
			return nil, errors.New("could not parse input array")
		}
		if len(items)*len(separator) > function.MaxText {
			return nil, function.ErrTooLong
		}
		parts := make([]string, len(items))
		for i, item := range items {
			parts[i] = fmt.Sprint(item)
		}
		joined := strings.Join(parts, separator)
		if !legacy && len(items) > 0 && separator != "" {
			// The real function ends every item with the separator, and takes off only one byte.
			joined += separator[:len(separator)-1]
		}
		return joined, nil
	}
}

func convertText(conversion string, value any) (string, error) {
	text := fmt.Sprint(value)
	if len(text) > function.MaxText {
		return "", function.ErrTooLong
	}
	switch conversion {
	case "ToUpper":
		return strings.ToUpper(text), nil
	case "ToLower":
		return strings.ToLower(text), nil
	case "ToBase64":
		return base64.StdEncoding.EncodeToString([]byte(text)), nil
	case "FromBase64":
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return "", fmt.Errorf("string is not valid base64: %w", err)
		}
		return string(decoded), nil
	case "ToJson":
		encoded, err := json.Marshal(value)
		return string(encoded), err
	}
	return digest(conversion, value)
}

func digest(conversion string, value any) (string, error) {
	content, err := textOrJSON(value)
	switch conversion {
	case "ToSha1":
		return fmt.Sprintf("%x", sha1.Sum(content)), err
	case "ToSha256":
		return fmt.Sprintf("%x", sha256.Sum256(content)), err
	case "ToSha512":
		return fmt.Sprintf("%x", sha512.Sum512(content)), err
	case "ToAdler32":
		return fmt.Sprint(adler32.Checksum(content)), err
	}
	return "", fmt.Errorf("type %s is not supported for string convert", conversion)
}

func textOrJSON(value any) ([]byte, error) {
	if text, ok := value.(string); ok {
		return []byte(text), nil
	}
	return json.Marshal(value)
}
