package source

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// Decode returns text as UTF-8 with no byte order mark. It reads UTF-16 in either order, with or
// without a mark. Line endings stay as they are.
func Decode(content []byte) []byte {
	if len(content) < 2 {
		return content
	}
	var order unicode.Endianness
	switch first, second := content[0], content[1]; {
	case first == 0xFF && second == 0xFE, first != 0 && second == 0:
		order = unicode.LittleEndian
	case first == 0xFE && second == 0xFF, first == 0 && second != 0:
		order = unicode.BigEndian
	default:
		return bytes.TrimPrefix(content, []byte("\uFEFF"))
	}
	decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(content)
	if err != nil {
		return content
	}
	return decoded
}

// LineAt returns the line, from 1, that holds a byte offset.
func LineAt(text []byte, offset int) int {
	return bytes.Count(text[:min(offset, len(text))], []byte("\n")) + 1
}
