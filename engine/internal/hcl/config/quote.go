package config

import (
	"fmt"
	"strings"
	"unicode"
)

// QuoteKey spells an instance key as OpenTofu's addresses do, which is as an HCL string.
func QuoteKey(key string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for i, r := range key {
		switch escape := strings.IndexRune("\n\r\t\"\\", r); {
		case escape >= 0:
			quoted.WriteString(`\` + `nrt"\`[escape:escape+1])
		case (r == '$' || r == '%') && strings.HasPrefix(key[i+1:], "{"):
			quoted.WriteString(string(r) + string(r))
		case unicode.IsPrint(r):
			quoted.WriteRune(r)
		case r <= 0xFFFF:
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			fmt.Fprintf(&quoted, `\U%08x`, r)
		}
	}
	return quoted.String() + `"`
}
