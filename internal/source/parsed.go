package source

import "bytes"

type parsedFile struct {
	text   []byte
	result any
}

// Parsed returns what parse makes of a file's text. The working tree, the trees that With makes of
// it and the base share the last result for each key, so that only a changed file is parsed again. Nobody may change a result.
func Parsed[T any](t *Tree, key string, text []byte, parse func() T) T {
	if t.Installed != nil {
		t = t.Installed
	}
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
