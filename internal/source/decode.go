package source

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns text as UTF-8 with no byte order mark. A mark says if it is UTF-16. Line endings stay.
func Decode(content []byte) []byte {
	// Neither decoder fails: each replaces what it cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text
}

// EncodeLike undoes Decode: it gives a text the encoding and the byte order mark of some content.
func EncodeLike(content, text []byte) []byte {
	for _, marked := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		// No encoder fails: each replaces what it cannot write.
		space, _ := marked.NewEncoder().Bytes([]byte(" "))
		if bytes.HasPrefix(content, space[:2]) {
			encoded, _ := marked.NewEncoder().Bytes(text)
			return encoded
		}
	}
	return text
}

// LineAt returns the line, from 1, that holds a byte offset.
func LineAt(text []byte, offset int) int {
	return bytes.Count(text[:min(offset, len(text))], []byte("\n")) + 1
}
