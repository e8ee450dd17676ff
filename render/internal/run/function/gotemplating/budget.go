package gotemplating

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// The limits of one execution. All but the time give the same result on every machine.
const (
	maxTemplate = 1 << 20
	maxSteps    = 1_000_000
	maxDepth    = 3000
	// includeDepth is what an include counts for beyond its nesting, since it takes more stack.
	includeDepth = 4
	maxNesting   = 200
	// maxValue is above the largest output, since measure and growth overestimate.
	maxValue = 4 * function.MaxText
	// maxWork is the bytes that functions may read and make in all.
	maxWork = 256 << 20
	maxTime = 10 * time.Second
	// valueSize is what a value counts for, apart from its text.
	valueSize = 32
	maxGuards = 64
)

// A limitError says which limit a template went past.
type limitError string

func (e limitError) Error() string { return function.ErrLimit.Error() + ": " + string(e) }

const (
	errTooLong  limitError = "a value or an output larger than 4 MiB"
	errTooDeep  limitError = "templates that call each other too deeply"
	errNested   limitError = "a value that holds itself, or nests too deeply"
	errSteps    limitError = "more than a million steps"
	errWork     limitError = "functions that handle more than 256 MiB"
	errTime     limitError = "out of time"
	errNoLookUp limitError = "getHostByName needs the network"
)

type budget struct {
	done               <-chan struct{}
	deadline           time.Time
	steps, depth, work int
	// sizes holds those of the objects that were put into others, as they were then.
	sizes map[unsafe.Pointer]int
}

func (b *budget) step(descent int) error {
	b.steps++
	if b.steps > maxSteps {
		return errSteps
	}
	if b.steps%1024 == 0 && b.late() {
		return errTime
	}
	return b.descend(descent)
}

func (b *budget) descend(levels int) error {
	b.depth += levels
	if b.depth > maxDepth {
		return errTooDeep
	}
	return nil
}

func (b *budget) spend(size int) error {
	b.work += size
	if b.work > maxWork {
		return errWork
	}
	return nil
}

// hold accounts for values that go into a list or an object. A loop that passes the whole request
// to a template, in a dict, should not pay for it on every turn.
func (b *budget) hold(values []any) error {
	if b.sizes == nil {
		b.sizes = map[unsafe.Pointer]int{}
	}
	m := meter{known: b.sizes}
	m.add(values, 0)
	if m.err != nil {
		return m.err
	}
	return b.spend(m.size - m.skipped)
}

func (b *budget) late() bool {
	select {
	case <-b.done:
		return true
	default:
		return time.Now().After(b.deadline)
	}
}

// measure returns about how many bytes a value takes when it is written out. Values can share
// their parts, so that is not bounded by the memory that they take.
func measure(value any) (int, error) {
	var m meter
	m.add(value, 0)
	return m.size, m.err
}

type meter struct {
	size int
	err  error
	// known, if it is not nil, holds the sizes of objects that need not be walked again. skipped
	// is their part of size.
	known   map[unsafe.Pointer]int
	skipped int
}

// addMap has walk add a map's items, unless its size is known.
func (m *meter) addMap(object any, walk func()) {
	address := reflect.ValueOf(object).UnsafePointer()
	before := m.size
	if size, found := m.known[address]; found {
		m.size += size
		m.skipped += size
		return
	}
	walk()
	if m.known != nil {
		m.known[address] = m.size - before
	}
}

func (m *meter) addFields(object function.Object, nesting int) {
	for key, item := range object {
		m.size += len(key)
		m.add(item, nesting+1)
	}
}

func (m *meter) addItems(collection reflect.Value, nesting int) {
	for _, item := range collection.Seq2() {
		m.add(item.Interface(), nesting+1)
	}
}

func (m *meter) add(value any, nesting int) {
	m.size += valueSize
	switch {
	case m.err != nil:
		return
	case nesting > maxNesting:
		m.err = errNested
		return
	}
	switch typed := value.(type) {
	case nil, bool, int, int64, float64:
	case string:
		m.size += len(typed)
	case []byte:
		m.size += len(typed)
	case function.Object:
		m.addMap(typed, func() { m.addFields(typed, nesting) })
	case []any:
		for _, item := range typed {
			m.add(item, nesting+1)
		}
	default:
		if other := reflect.ValueOf(value); other.Kind() == reflect.Map {
			m.addMap(value, func() { m.addItems(other, nesting) })
		} else if other.Kind() == reflect.Slice {
			m.addItems(other, nesting)
		}
	}
	if m.size > maxValue && m.err == nil {
		m.err = errTooLong
	}
}
