package function

import (
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function/code"
)

// An Embedded function is one that a project builds from a folder of its own.
type Embedded struct {
	// Base is the function that runs the folder's code, such as function-kcl, or "" for any other language.
	Base   string
	Folder string
	// Models is the folder of the project's generated Python models.
	Models string
	// Generate is the command that generates the models of every language.
	Generate string
}

// ModelsAbsent returns the failure of a function whose models have not been generated.
func (e *Embedded) ModelsAbsent(at model.Location) *Failure {
	failure := Failf(Unavailable, at, "it imports generated models that are not there")
	failure.Remedy = "run `" + e.Generate + "` in the project's folder first"
	return failure
}

// CodeOrigin returns the origin of a resource that a program wrote.
func CodeOrigin(step string, program *code.Program, name string, resource Object) Origin {
	written := program.Locate(name, resource)
	guards := func() []model.Location { return written.Guards }
	return Origin{Step: step, Source: written.Source, Name: written.Name, Guards: guards}
}

// CodeCalls lists a program's calls of random and time functions.
func CodeCalls(program *code.Program) []Call {
	var calls []Call
	for _, name := range program.Calls {
		calls = append(calls, Call{Function: name.Text, Location: name.Location()})
	}
	return calls
}

// Patched returns the origin of a resource after a step has written the fields of patch into it.
func (o Origin) Patched(by Origin, patch Object) Origin {
	earlier := o.Source
	if earlier.Location.File == "" {
		return by
	}
	o.Step = by.Step
	o.Source.Field = func(path model.Path) model.Location {
		if _, written := path.In(patch); written {
			return by.Source.Locate(path)
		}
		return earlier.Locate(path)
	}
	return o
}

// CodeFile returns a string of the input as a file with a name.
func (c Config) CodeFile(name, text string, at model.Path) code.File {
	file := code.File{Path: name, Text: text, Entry: true}
	file.Start, file.Verbatim = c.LocateText(text, at)
	if c.Input.Generated(at) {
		file.PlaceOf = func(line int) model.Location { return c.Input.TextPlace(at, line) }
	}
	return file
}

// LocateText returns where a string of the input starts. Only a literal block keeps its lines, and is verbatim.
func (c Config) LocateText(content string, at model.Path) (start model.Location, verbatim bool) {
	first := c.Input.TextLine(at, 1)
	if first == c.Input.TextLine(at, 2) {
		return c.Input.Locate(at), false
	}
	start = model.Location{File: c.Input.File(), Line: first}
	start.Column = c.blockColumn(start, content)
	return start, true
}

// blockColumn returns the column where a block's lines start, which only the file shows, or 0.
func (c Config) blockColumn(start model.Location, content string) int {
	if c.Tree == nil {
		return 0
	}
	file, _ := c.Tree.Text(start.File)
	trimmed := strings.TrimLeft(content, "\n")
	want, _, _ := strings.Cut(trimmed, "\n")
	number := start.Line + len(content) - len(trimmed)
	for line := range strings.Lines(string(file)) {
		number--
		if number > 0 {
			continue
		}
		if indent, ok := strings.CutSuffix(strings.TrimRight(line, "\r\n"), want); ok {
			return len(indent) + 1
		}
		break
	}
	return 0
}

// SplitImage cuts a reference such as registry:5000/owner/name:tag@digest. The parts that it lacks are "".
func SplitImage(reference string) (repository, tag, digest string) {
	repository, digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndex(repository, ":"); colon > strings.LastIndex(repository, "/") {
		return repository[:colon], repository[colon+1:], digest
	}
	return repository, "", digest
}
