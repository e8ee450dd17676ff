package source

import (
	"embed"
	"io"
	"strings"
)

// Embedded returns a file of the binary, or "" if there is none. It copies the text once, where ReadFile and
// a conversion would copy it twice.
func Embedded(files embed.FS, name string) string {
	file, err := files.Open(name)
	if err != nil {
		return ""
	}
	// Nothing fails on an embedded file that opens.
	info, _ := file.Stat()
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, _ = io.Copy(&text, file)
	return text.String()
}
