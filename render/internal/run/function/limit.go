package function

import (
	"errors"
	"fmt"
	"strings"
)

// MaxText is the size of the longest string that a built-in function makes. It is also the largest
// response that Crossplane accepts from a real one.
const MaxText = 4 << 20

// ErrLimit is in the chain of every error that is due to our limits.
var ErrLimit = errors.New("past a limit of iac-advisor")

// ErrTooLong refuses a string longer than MaxText.
var ErrTooLong = fmt.Errorf("%w: text longer than %d MiB", ErrLimit, MaxText>>20)

// KindOf returns Limit or Failed.
func KindOf(err error) FailureKind {
	if errors.Is(err, ErrLimit) {
		return Limit
	}
	return Failed
}

// FormatSize bounds what fmt.Sprintf makes of a format whose arguments print as at most longest bytes.
func FormatSize(format string, longest int) int {
	const widest = 1_000_000 // fmt refuses more.
	size := len(format)
	for _, verb := range strings.Split(format, "%")[1:] {
		size += longest
		width := 0
		for _, c := range verb[:len(verb)-len(strings.TrimLeft(verb, "0123456789+-# .*[]"))] {
			switch {
			case c == '*':
				size += widest
			case c >= '0' && c <= '9':
				width = min(width*10+int(c-'0'), widest)
			default:
				size += width
				width = 0
			}
		}
		size += width
	}
	return size
}
