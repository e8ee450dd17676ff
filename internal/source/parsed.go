package source

import "bytes"

type parsedFile struct {
	text   []byte
	result any
}

// Parsed returns what parse makes of a file's text. The trees that With makes share the last result
// for each key, so that an editor's change to one file parses no other again. Nobody may change a result.
func Parsed[T any](t *Tree, key string, text []byte, parse func() T) T {
	if t.parsed == nil {
		return parse()
	}
	if last, found := t.parsed.Load(key); found && bytes.Equal(last.(parsedFile).text, text) {
		return last.(parsedFile).result.(T)
	}
	result := parse()
	t.parsed.Store(key, parsedFile{text, result})
	return result
}
