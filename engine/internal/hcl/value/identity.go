package value

import (
	"hash/maphash"
	"strconv"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// An Identity tells whether two unknowns are the same value, as model.Unknown defines it.
type Identity struct {
	Origins    []model.Origin
	Expression string
}

// The seed is random, so that an identity that leaked would not let anyone test guesses at a secret.
var seed = sync.OnceValue(maphash.MakeSeed)

// Identity returns what a value is computed from. For a known value it is a digest.
func (v *Value) Identity() Identity {
	if v.kind == Unknown && v.term.identity != nil {
		return *v.term.identity
	}
	var d digester
	d.hash.SetSeed(seed())
	if v.kind != Unknown {
		d.value(v)
		return d.identity()
	}
	d.text(v.term.operation)
	for _, operand := range v.term.operands {
		d.value(operand)
	}
	identity := d.identity()
	v.term.identity = &identity
	return identity
}

// A digester hashes values with each origin replaced by its number, since addresses may move.
type digester struct {
	hash    maphash.Hash
	origins []model.Origin
	numbers map[model.Origin]int
}

func (d *digester) identity() Identity {
	return Identity{Origins: d.origins, Expression: strconv.FormatUint(d.hash.Sum64(), 36)}
}

func (d *digester) text(text string) {
	d.number(len(text))
	_, _ = d.hash.WriteString(text)
}

func (d *digester) number(n int) { maphash.WriteComparable(&d.hash, n) }

// value treats alike the kinds that convert to each other without loss.
func (d *digester) value(v *Value) {
	switch {
	case v.kind == Null:
		d.number(-1)
	case v.kind == Unknown:
		d.unknown(v.Identity())
	case v.isPrimitive():
		d.text(v.primitiveText())
	default:
		d.number(-3 - len(v.items))
		for i, item := range v.items {
			if v.IsMapping() {
				d.text(v.keys[i])
			}
			d.value(item)
		}
		if v.Opaque() {
			d.value(v.term.operands[0])
		}
	}
}

func (d *digester) unknown(identity Identity) {
	d.number(-2)
	d.text(identity.Expression)
	if d.numbers == nil {
		d.numbers = map[model.Origin]int{}
	}
	for _, origin := range identity.Origins {
		number, seen := d.numbers[origin]
		if !seen {
			number = len(d.origins)
			d.numbers[origin] = number
			d.origins = append(d.origins, origin)
		}
		d.number(number)
	}
}
