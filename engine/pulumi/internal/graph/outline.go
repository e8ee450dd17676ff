package graph

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// outline describes a text that a program has joined from known pieces and whole placeholders. It
// returns nil for any other value.
func (r *reader) outline(value, twin any) *model.Outline {
	rest, _ := value.(string)
	var pieces []string
	var parts []any
	for _, found := range r.placeholders.Find(rest) {
		whole, _ := found.Value.(string)
		piece, after, isWhole := strings.Cut(rest, whole)
		// One placeholder, such as that for an ARN, is found several times. What is left of another stays in a piece.
		if isWhole {
			pieces = append(pieces, piece)
			parts = append(parts, piece, &model.Unknown{Origins: r.withOrigin(nil, found.Origin())})
			rest = after
		}
	}
	pieces = append(pieces, rest)
	mayBeComputed := func(piece string) bool { return !r.isKnownPiece(piece, twin) }
	if len(parts) == 0 || strings.Join(pieces, "") == "" || slices.ContainsFunc(pieces, mayBeComputed) {
		return nil
	}
	return &model.Outline{Function: model.Concatenation, Arguments: append(parts, rest)}
}

// isKnownPiece reports whether part of a text is the same whatever the placeholders are. A first preview
// has no text to compare with, so there the piece must not look like any form of placeholder.
func (r *reader) isKnownPiece(piece string, twin any) bool {
	if other, isText := twin.(string); isText {
		return strings.Contains(other, piece)
	}
	isPlaceholder := func(digits string) bool {
		number, _ := strconv.ParseFloat(digits, 64)
		return len(r.placeholdersIn(number)) > 0
	}
	numbers := strings.FieldsFunc(piece, func(c rune) bool { return !unicode.IsDigit(c) })
	return !r.placeholders.Quotes(piece) && !strings.Contains(piece, ".0.0/16") && !slices.ContainsFunc(numbers, isPlaceholder)
}
