package config

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Shallow returns a loader whose modules have only what may tell their calls, state, links or dialect,
// or the files that they read. It spares most of the parsing.
func (l *Loader) Shallow() *Loader {
	return &Loader{Tree: l.Tree, loaded: &loaded{deep: l.loaded}}
}

// Inherit gives a shallow loader those modules of another tree's that no change affects.
func (l *Loader) Inherit(from *Loader, changes []source.Change) {
	l.modules.Inherit(&from.modules, changes)
}

// deepLoader returns the loader that a shallow one was made from, and any other itself.
func (l *Loader) deepLoader() *Loader {
	if l.deep == nil {
		return l
	}
	return &Loader{Tree: l.Tree, loaded: l.deep}
}

// IsShallow reports whether the module may lack blocks, or some of their content.
func (m *Module) IsShallow() bool { return m.Loader.deep != nil }

// needsDepth reports whether a module's calls or environments may depend on blocks that were left empty.
func (m *Module) needsDepth() bool {
	isComputed := func(name string) bool {
		call := m.Calls.Get(name)
		return Constant(call.Expr("source")) == "" || call.Expr("version") != nil && Constant(call.Expr("version")) == ""
	}
	usesWorkspace := func(name string) bool { return bytes.Contains(m.Loader.file(name).text, []byte(".workspace")) }
	return slices.ContainsFunc(m.Calls.Names, isComputed) || slices.ContainsFunc(m.Providers.Names, m.hasOnlyAlias) ||
		m.Backend != nil && (len(m.Backend.References()) > 0 || slices.ContainsFunc(m.Files, usesWorkspace))
}

func needsContent(blockType string, text []byte) bool {
	if mayHoldPath(text) {
		return true
	}
	switch blockType {
	case "variable", "locals":
		return false
	case "provider":
		return containsAny(text, "alias", "for_each")
	case "output":
		return containsAny(text, "type")
	case "resource", "data", "ephemeral":
		return containsAny(text, "lifecycle", "terraform_remote_state", "tfe_outputs")
	}
	return true
}

// mayHoldPath is true too of a function that takes one.
func mayHoldPath(text []byte) bool { return containsAny(text, "..", "file") }

// neededText blanks what nothing asks of the two types of block that most root modules have, and that are always parsed.
func neededText(blockType string, text []byte) []byte {
	switch blockType {
	case "module":
		return withItems(text, func(item []byte) bool {
			return mayHoldPath(item) || containsAny(item, "source", "version", "lifecycle", "ignore_nested_deprecations")
		})
	case "terraform":
		return withItems(text, func(item []byte) bool {
			return !hasPrefix(bytes.TrimSpace(item), "required_providers") || containsAny(item, "pulumi", "backend", "cloud", "encryption", "required_version")
		})
	}
	return text
}

func containsAny(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// shallowFile is the deep loader's file wherever anything is unusual.
func (l *Loader) shallowFile(name string) *file {
	text, err := l.Tree.Text(name)
	// Only the parser can tell a scaffold, which has blanks.
	if err != nil || !IsConfigFile(name) || containsAny(text, "{{", "{%") {
		return l.deepLoader().file(name)
	}
	f := source.Parsed(l.Tree, "shallow\x00"+name, text, func() *file {
		if body := parseShallow(name, text); body != nil {
			return newFile(text, body, nil)
		}
		return nil
	})
	if f == nil {
		return l.deepLoader().file(name)
	}
	return f
}

// noContent is the body of every block that is left empty.
var noContent = &hclsyntax.Body{}

// parseShallow returns nil for a text that is not a row of plain blocks.
func parseShallow(name string, text []byte) *hclsyntax.Body {
	// HCL's scanner takes the bytes after an invalid one, even a line's end, for a part of it.
	if !utf8.Valid(text) {
		return nil
	}
	body, at := &hclsyntax.Body{}, hcl.InitialPos
	// The names of variables and providers matter. Of any other type, one empty block tells as much as all.
	emptied := map[string]bool{}
	for {
		at = advance(text, at, spaceLength(text[at.Byte:]))
		if at.Byte == len(text) {
			return body
		}
		header, length := scanBlock(text[at.Byte:])
		if length == 0 {
			return nil
		}
		own := text[at.Byte : at.Byte+length]
		whole := hcl.Range{Filename: name, Start: at, End: advance(text, at, length)}
		at = whole.End
		switch blockType := header[0]; {
		case needsContent(blockType, own):
			block := parseBlock(neededText(blockType, own), whole)
			if block == nil {
				return nil
			}
			body.Blocks = append(body.Blocks, block)
		case blockType == "variable" || blockType == "provider" || !emptied[blockType]:
			emptied[blockType] = true
			body.Blocks = append(body.Blocks, &hclsyntax.Block{Type: blockType, Labels: header[1:], Body: noContent, TypeRange: whole, CloseBraceRange: whole})
		}
	}
}

// parseBlock returns nil for a block that has an error, or that is long enough to pass a limit.
func parseBlock(text []byte, at hcl.Range) *hclsyntax.Block {
	if len(text) > safeOpeners {
		return nil
	}
	parsed, diagnostics := hclsyntax.ParseConfig(text, at.Filename, at.Start)
	if blocks := parsed.Body.(*hclsyntax.Body).Blocks; !diagnostics.HasErrors() && len(blocks) == 1 {
		return blocks[0]
	}
	return nil
}

func advance(text []byte, at hcl.Pos, length int) hcl.Pos {
	passed := text[at.Byte : at.Byte+length]
	at.Byte, at.Column = at.Byte+length, at.Column+length
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		at.Line, at.Column = at.Line+bytes.Count(passed, []byte("\n")), length-last
	}
	return at
}
