package helm

import (
	"fmt"
	"reflect"
	"strings"
	"text/template"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function/gotemplating"
)

// markFormat is how a mark stands in the output. YAML allows no NUL.
const markFormat = "\x00%d\x00"

// An execution is one run of a program.
type execution struct {
	*program
	sandbox *gotemplating.Sandbox
	// at is the last mark that was passed, and callers are those of the templates that are waiting.
	at      *mark
	callers []*mark
	// leftOpen reports whether the installer is meant to give a value. printedOpen says that such a value
	// was printed while it was empty, and fill asks for a stand-in in its place.
	leftOpen          func(value []string) bool
	printedOpen, fill bool
}

func (x *execution) functions() template.FuncMap {
	functions := x.sandbox.Functions()
	// Helm has its own.
	for _, name := range []string{"toJson", "mustToJson", "fromJson"} {
		delete(functions, name)
	}
	functions["_enter"] = x.enter
	functions["_leave"] = x.leave
	functions["_step"] = x.step
	functions["_print"] = x.print
	functions["_rewrite"] = x.rewrite
	return functions
}

func (x *execution) enter() (string, error) {
	x.callers = append(x.callers, x.at)
	return "", x.sandbox.Descend(1)
}

func (x *execution) leave() (string, error) {
	last := len(x.callers) - 1
	x.at, x.callers = x.callers[last], x.callers[:last]
	return "", x.sandbox.Descend(-1)
}

// step prints its mark only in the outermost template, since what the others print may yet be hashed or parsed.
func (x *execution) step(index, size int) (string, error) {
	if index < 0 {
		return "", x.sandbox.Step(0, size)
	}
	x.at = x.marks[index]
	printed := ""
	if len(x.callers) == 1 {
		printed = fmt.Sprintf(markFormat, index)
	}
	return printed, x.sandbox.Step(x.at.key, size)
}

func (x *execution) print(name string, value reflect.Value) reflect.Value {
	x.sandbox.Measure(value)
	isEmpty := !value.IsValid() || value.Kind() == reflect.String && (value.String() == "" || value.String() == `""`)
	if !isEmpty || name == "" || !x.leftOpen(strings.Split(name, ".")) {
		return value
	}
	x.printedOpen = true
	if x.fill {
		return reflect.ValueOf(standIn(name))
	}
	return value
}

// rewrite leaves a text that does not parse for Helm to refuse.
func (x *execution) rewrite(text string) string {
	rewritten, err := (&rewriter{program: x.program, text: text}).rewrite()
	if err != nil {
		return text
	}
	return rewritten
}
