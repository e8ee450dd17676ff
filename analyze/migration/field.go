package migration

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
)

// maxShown bounds a value in a message.
const maxShown = 60

// A field is an input, with the keys under it in the spelling that all tools share.
type field struct {
	// path is the field's place in its own tool's spelling.
	path model.Path
	// At most one of these three is set.
	scalar any
	keys   map[string]*field
	items  []*field

	unknown, secret, marked bool
	// open says that keys holds only those fields that are known, and that others may be set.
	open bool
	// isMap says that the keys are the user's, and so are spelt alike in all tools.
	isMap bool
	// origins are what an unknown value certainly comes from, and plain says that it is the one origin, unchanged.
	origins []model.Origin
	plain   bool
}

// fields returns a member's inputs, or those under spec.forProvider.
func (m *member) fields() *field {
	reader := fieldReader{member: m, hidden: map[string]*field{}}
	at := func(path model.Path) *field {
		if reader.hidden[path.String()] == nil {
			reader.hidden[path.String()] = &field{path: path}
		}
		return reader.hidden[path.String()]
	}
	for _, unknown := range m.Unknown {
		f := at(unknown.Path)
		f.unknown = true
		if !unknown.Chosen {
			f.origins = unknown.Origins
			f.plain = unknown.Expression == "" && len(unknown.Origins) == 1
		}
	}
	for _, secret := range m.Secrets {
		at(secret.Path).secret = true
		at(secret.Path).marked = secret.Marked
	}
	inputs, _ := m.root().In(m.Inputs)
	if top := reader.read(inputs, m.root(), nil, true); top != nil && top.keys != nil {
		return top
	}
	return &field{path: m.root(), keys: map[string]*field{}, open: reader.hidden[m.root().String()] != nil}
}

type fieldReader struct {
	*member
	hidden map[string]*field
}

// read returns nil for a value that is not set. isBlock tells OpenTofu's blocks, whose keys are the
// provider's, from its maps, whose keys are the user's.
func (r fieldReader) read(value any, path, common model.Path, isBlock bool) *field {
	if hidden := r.hidden[path.String()]; hidden != nil {
		return hidden
	}
	f := &field{path: path}
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		f.items = []*field{}
		for i, item := range value {
			if read := r.read(item, path.Child(i), common, true); read != nil {
				f.items = append(f.items, read)
			}
		}
	case map[string]any:
		f.keys = map[string]*field{}
		f.isMap = !isBlock && r.tool == model.OpenTofu
		for key, item := range value {
			shared := key
			if !f.isMap {
				shared = r.entry.CommonKey(common, key)
			}
			if read := r.read(item, path.Child(key), common.Child(shared), false); read != nil && shared != "" {
				f.keys[shared] = read
			}
		}
	default:
		f.scalar = value
	}
	return f
}

func (f *field) hidden() bool { return f.unknown || f.secret }

// single looks through a list of one item, which another tool may write as the item alone.
func (f *field) single() *field {
	if len(f.items) == 1 {
		return f.items[0]
	}
	return f
}

// empty reports whether a provider would take the field as not set.
func (f *field) empty() bool {
	return !f.hidden() && len(f.keys)+len(f.items) == 0 && slices.Contains([]string{"", "0", "false"}, model.ScalarText(f.scalar))
}

// describe returns a value for a message, or "" for a field that is not set.
func (f *field) describe() string {
	switch {
	case f == nil:
		return ""
	case f.single().keys != nil:
		return "set"
	case f.items != nil:
		return f.describeList()
	}
	text, isText := f.scalar.(string)
	if !isText {
		return model.ScalarText(f.scalar)
	}
	if runes := []rune(text); len(runes) > maxShown {
		text = string(runes[:maxShown]) + "..."
	}
	return strconv.Quote(text)
}

func (f *field) describeList() string {
	const most = 4
	if len(f.items) > most || slices.ContainsFunc(f.items, func(item *field) bool { return item.scalar == nil }) {
		return fmt.Sprintf("a list of %d", len(f.items))
	}
	items := make([]string, len(f.items))
	for i, item := range f.items {
		items[i] = item.describe()
	}
	return "[" + strings.Join(items, ", ") + "]"
}
