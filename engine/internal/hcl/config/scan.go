package config

import (
	"bytes"
	"strings"
	"unicode"
)

// This file finds where blocks end, since HCL's own scanner takes half as long as its parser.

// scanBlock returns the type and labels of the block that a text starts with, and its length, which is 0 in doubt.
func scanBlock(text []byte) (header []string, length int) {
	start, _, found := bytes.Cut(text, []byte("{"))
	header = strings.Fields(string(start))
	if !found || len(header) == 0 || start[0] == '"' {
		return nil, 0
	}
	for i, word := range header {
		if len(word) > 2 && word[0] == '"' && word[len(word)-1] == '"' {
			header[i] = word[1 : len(word)-1]
		}
		if strings.ContainsFunc(header[i], isNotOfName) {
			return nil, 0
		}
	}
	return header, endOfOpen(text, len(start)+1, '{')
}

func isNotOfName(r rune) bool {
	return r != '_' && r != '-' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
}

// significant are the bytes that may open, close or escape something.
var significant = [256]bool{
	'\\': true, '$': true, '%': true, '"': true, '#': true, '/': true, '<': true, '\n': true,
	'{': true, '}': true, '(': true, ')': true, '[': true, ']': true,
}

// endOfOpen returns the offset after the end of what is open at start, which is a brace or a line, or 0.
func endOfOpen(text []byte, start int, opener byte) int {
	open := append(make([]byte, 0, 16), opener)
	for i := start; i < len(text); i++ {
		if !significant[text[i]] {
			continue
		}
		c, rest, innermost := text[i], text[i:], open[len(open)-1]
		switch quoted := innermost == '"'; {
		case quoted && c == '\\':
			i++
		case quoted && (hasPrefix(rest, "$${") || hasPrefix(rest, "%%{")):
			i += 2
		case quoted && (hasPrefix(rest, "${") || hasPrefix(rest, "%{")):
			open = append(open, '{')
			i++
		case quoted && c != '"':
		case quoted, c == '}' || c == ')' || c == ']', c == '\n' && innermost == '\n':
			open = open[:len(open)-1]
			if len(open) == 0 {
				return i + 1
			}
		case c == '{' || c == '(' || c == '[' || c == '"':
			open = append(open, c)
		case c == '#' || c == '/' || c == '<':
			i += max(commentLength(rest), heredocLength(rest), 1) - 1
		}
	}
	return 0
}

// withItems returns a block's text with blanks for the arguments and nested blocks that fail a test. The test
// may get several at once. The others keep their places.
func withItems(block []byte, keep func(item []byte) bool) []byte {
	block = bytes.Clone(block)
	for rest := block[bytes.IndexByte(block, '{')+1 : len(block)-1]; ; {
		end := endOfOpen(rest, 0, '\n')
		if end == 0 {
			return block
		}
		if item := rest[:end]; !keep(item) {
			for i, c := range item {
				if c != '\n' {
					item[i] = ' '
				}
			}
		}
		rest = rest[end:]
	}
}

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

// spaceLength is that of the white space and the comments that a text starts with.
func spaceLength(text []byte) int {
	rest := bytes.TrimLeft(text, " \t\r\n")
	for commentLength(rest) > 0 {
		rest = bytes.TrimLeft(rest[commentLength(rest):], " \t\r\n")
	}
	return len(text) - len(rest)
}

// commentLength is 0 if the text starts with no comment.
func commentLength(text []byte) int {
	var after []byte
	switch {
	case hasPrefix(text, "#"), hasPrefix(text, "//"):
		_, after, _ = bytes.Cut(text, []byte("\n"))
	case hasPrefix(text, "/*"):
		_, after, _ = bytes.Cut(text[2:], []byte("*/"))
	default:
		return 0
	}
	return len(text) - len(after)
}

// heredocLength is 0 if the text starts with no heredoc.
func heredocLength(text []byte) int {
	if !hasPrefix(text, "<<") {
		return 0
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	marker := bytes.TrimSpace(bytes.TrimLeft(first, "<-"))
	for len(rest) > 0 {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		if bytes.Equal(bytes.TrimSpace(line), marker) {
			break
		}
	}
	return len(text) - len(rest)
}
