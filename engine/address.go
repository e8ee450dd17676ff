package engine

import (
	"strconv"
	"strings"
)

// BlockOf returns an OpenTofu address without its instance keys.
func BlockOf(address string) string {
	var block strings.Builder
	for {
		before, key, found := strings.Cut(address, "[")
		block.WriteString(before)
		if !found {
			return block.String()
		}
		if quoted, err := strconv.QuotedPrefix(key); err == nil {
			key = key[len(quoted):]
		}
		_, address, _ = strings.Cut(key, "]")
	}
}

// inBlock reports whether an address is an instance of a resource block, or is in a module call.
func inBlock(address, block string) bool {
	return strings.HasPrefix(BlockOf(address)+".", block+".")
}
