package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// A term is one origin, or an operation on values of which some are unknown.
type term struct {
	operation string
	operands  []*Value
	notNull   bool
	notEmpty  bool
	// rest makes the attributes that an open object does not list.
	rest func(name string) (*Value, error)
	// like stands for each element of a collection whose keys are unknown, or for the value itself.
	// Only its marks and secrets are certain.
	like     *Value
	likeEach bool

	// identity is worked out on demand, since most unknowns never reach a resource.
	identity *Identity
}

func unknown(t *term, ty cty.Type) *Value {
	return &Value{kind: Unknown, partial: true, size: 1, scalar: cty.UnknownVal(ty), term: t}
}

// FromOrigin returns the unknown that is an origin, unchanged.
func FromOrigin(origin model.Origin) *Value {
	return FromIdentity(Identity{Origins: []model.Origin{origin}})
}

// FromIdentity returns an unknown that equals the one that an identity was taken from.
func FromIdentity(identity Identity) *Value {
	return unknown(&term{identity: &identity}, cty.DynamicPseudoType)
}

// Pending returns the unknown result of an operation, with no marks.
func Pending(operation string, operands ...*Value) *Value {
	return unknown(&term{operation: operation, operands: operands}, cty.DynamicPseudoType).ComputedFrom(operands...)
}

// Derive returns the unknown result of an operation that keeps what its operands hold.
func Derive(operation string, operands ...*Value) *Value {
	return Pending(operation, operands...).Revealing(operands...)
}

// Concatenate returns the unknown string that joins parts, which are strings or unknown. How the
// text was split over nested templates makes no difference to its identity.
func Concatenate(parts []*Value) *Value {
	const maxFlattened = 64
	var flat []*Value
	for _, part := range parts {
		pieces := []*Value{part}
		if isOperation(part, model.Concatenation) && len(part.term.operands) < maxFlattened {
			pieces = part.term.operands
		}
		flat = append(flat, pieces...)
	}
	t := &term{operation: model.Concatenation, operands: joinText(flat), notNull: true}
	if len(t.operands) == 1 && t.operands[0].kind == Unknown {
		return t.operands[0].Revealing(parts...)
	}
	t.notEmpty = slices.ContainsFunc(t.operands, func(part *Value) bool { return part.kind == String || part.CertainlyNotEmpty() })
	return unknown(t, cty.String).ComputedFrom(parts...).Revealing(parts...)
}

// Pieces returns the strings and unknowns that a string is joined from, or the value itself.
func (v *Value) Pieces() []*Value {
	if !isOperation(v, model.Concatenation) {
		return []*Value{v}
	}
	var pieces []*Value
	for _, operand := range v.term.operands {
		pieces = append(pieces, operand.Pieces()...)
	}
	return pieces
}

func joinText(parts []*Value) []*Value {
	var joined []*Value
	var text []byte
	for i, part := range parts {
		text = append(text, part.Str()...)
		if len(text) > 0 && (part.kind != String || i == len(parts)-1) {
			joined = append(joined, Text(string(text)))
			text = nil
		}
		if part.kind != String {
			joined = append(joined, part)
		}
	}
	return joined
}

// NotEmpty returns an unknown that is certain to be a string with some text.
func (v *Value) NotEmpty() *Value {
	return v.withTerm(func(t *term) { t.notNull, t.notEmpty = true, true }).withScalar(Unknown, cty.UnknownVal(cty.String))
}

// Many returns an unknown collection whose elements resemble one.
func (v *Value) Many(element *Value) *Value {
	return v.withTerm(func(t *term) { t.like, t.likeEach = element, true })
}

func (v *Value) withTerm(change func(*term)) *Value {
	next, t := v.clone(), *v.term
	change(&t)
	next.term = &t
	return next
}

// Open returns an object that has further attributes, which rest makes. whole is the unknown that
// stands for all of them together.
func (v *Value) Open(whole *Value, rest func(name string) (*Value, error)) *Value {
	next := v.clone()
	next.term = &term{operation: "object", operands: []*Value{whole}, rest: rest, notNull: true}
	next.partial = true
	return next
}

// OpenedFrom returns the origin of an open object that is a resource, or a block of one.
func (v *Value) OpenedFrom() (model.Origin, bool) {
	if v.kind == Unknown || !v.Opaque() {
		return model.Origin{}, false
	}
	return v.term.operands[0].Origin()
}

// Origin returns the origin that an unknown is, if it is one unchanged.
func (v *Value) Origin() (model.Origin, bool) {
	if v.kind != Unknown || v.term.operation != "" || v.term.identity.Expression != "" || len(v.term.identity.Origins) != 1 {
		return model.Origin{}, false
	}
	return v.term.identity.Origins[0], true
}

// Unknowns lists the unknown parts of a value.
func (v *Value) Unknowns() []*Value {
	if v.Opaque() {
		return []*Value{v}
	}
	var found []*Value
	for _, item := range v.items {
		if item.partial {
			found = append(found, item.Unknowns()...)
		}
	}
	return found
}

// part returns an attribute or element of an unknown.
func (v *Value) part(key *Value) *Value {
	if column := v.column(key); column != nil {
		return column.anyOf(v.term.operands[1]).Under(v).DecidedBy(key)
	}
	if parts := v.partOfEachInstance(key); parts != nil {
		return parts.part(v.term.operands[1]).Under(v).DecidedBy(key)
	}
	result := Pending("index", v, key)
	if origin, ok := v.Origin(); ok && origin.Attribute == "" && key.kind == String {
		origin.Attribute = key.Str()
		result = FromOrigin(origin).ComputedFrom(v)
	}
	like := v.term.like
	if like != nil && !v.term.likeEach {
		like, _ = like.Index(key)
	}
	if like != nil {
		result = result.withTerm(func(t *term) { t.like = like }).Under(like)
	}
	return result.Under(v).DecidedBy(key)
}

// column returns, for the row of a table at an unknown key, what all rows hold under a name, or nil.
// So that attribute of the row stays the same unknown when another one changes.
func (v *Value) column(name *Value) *Value {
	if v.term.operation != "index" || name.kind != String {
		return nil
	}
	table := v.term.operands[0]
	lacks := func(row *Value) bool { return row.Opaque() || row.Field(name.Str()) == nil }
	if table.Opaque() || len(table.items) == 0 || slices.ContainsFunc(table.items, lacks) {
		return nil
	}
	return table.Rebuild(func(_ int, row *Value) *Value { return row.Field(name.Str()).Under(row) })
}

// Element returns an unknown that stands for any element of a collection that cannot be listed.
func (v *Value) Element() *Value {
	if v.kind != Unknown {
		return Pending("element", v).Under(v)
	}
	element := v.part(v.AnyKey())
	if ty := v.scalar.Type(); ty.IsCollectionType() {
		return element.Typed(ty.ElementType())
	}
	return element
}

// Resembling returns an unknown that has the marks and secrets of a value, part for part.
func (v *Value) Resembling(like *Value) *Value {
	return v.withTerm(func(t *term) { t.like, t.likeEach = like, false }).Under(like)
}

// Resembles returns the value that an unknown resembles, or nil.
func (v *Value) Resembles() *Value {
	if v.kind != Unknown || v.term.likeEach {
		return nil
	}
	return v.term.like
}

// MadeOnlyBy reports whether every operation on the way from an unknown's origins to it passes a test.
func (v *Value) MadeOnlyBy(passes func(operation string) bool) bool {
	seen := map[*Value]bool{}
	var visit func(*Value) bool
	visit = func(part *Value) bool {
		if !part.partial || seen[part] {
			return true
		}
		seen[part] = true
		fails := func(inner *Value) bool { return !visit(inner) }
		if part.kind != Unknown {
			return !part.Opaque() && !slices.ContainsFunc(part.items, fails)
		}
		return (part.term.operation == "" || passes(part.term.operation)) && !slices.ContainsFunc(part.term.operands, fails)
	}
	return visit(v)
}
