package config

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/source"
)

// Shallow returns a loader whose modules have all their blocks, but with content only where that may
// tell a module's calls, state, links or dialect, or the files that it reads. It spares most of the parsing.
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

// IsShallow reports whether some of the module's blocks may lack their content.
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
	// A path, or a function that takes one.
	if containsAny(text, "..", "file") {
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
		block := &hclsyntax.Block{Type: header[0], Labels: header[1:], Body: noContent, TypeRange: whole, CloseBraceRange: whole}
		if needsContent(block.Type, own) {
			block = parseBlock(own, whole)
		}
		if block == nil {
			return nil
		}
		body.Blocks, at = append(body.Blocks, block), whole.End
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
