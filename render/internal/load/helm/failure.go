package helm

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// A Failure is why a chart was not rendered.
type Failure struct {
	At      model.Location
	Message string
	// Certain says that Helm refuses the chart, whatever else the installer gives it.
	Certain bool
	// PastLimit says that the chart took more than we allow.
	PastLimit bool
}

func (f *Failure) Error() string { return f.Message }

// The errors of Helm and of the parser are only text.
var (
	parseError        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^template: [^:]*:(\d+): (.*)`) })
	refusedAt         = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^execution error at \(([^)]*)\): (.*)`) })
	undefinedFunction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^parse error at .*: (function "(\w+)" not defined)$`)
	})
	misuse = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`no template "|template "[^"]*" not defined|wrong number of args|give argument to non-function|is not a method but has arguments`)
	})
)

func syntaxFailure(f *file, err error) *Failure {
	failure := &Failure{At: f.start(), Message: err.Error(), Certain: true}
	if parts := parseError().FindStringSubmatch(err.Error()); parts != nil {
		failure.Message = strings.ReplaceAll(parts[2], rootName+":", "line ")
		if f.source != "" {
			failure.At.Line, _ = strconv.Atoi(parts[1])
		}
	}
	return failure
}

// refusal returns the outermost template and the message of a call of "required" or "fail".
func refusal(err error) (template, message string, is bool) {
	parts := refusedAt().FindStringSubmatch(err.Error())
	if parts == nil {
		return "", "", false
	}
	return parts[1], parts[2], true
}

func (r *rendering) explain(x *execution, err error) *Failure {
	if failure, is := errors.AsType[*Failure](err); is {
		return failure
	}
	text := err.Error()
	if name := undefinedFunction().FindStringSubmatch(text); name != nil && x.uses[name[2]] != nil {
		return &Failure{At: x.uses[name[2]].place(), Message: name[1], Certain: true}
	}
	files := r.chart.allFiles()
	unparsed := slices.IndexFunc(files, func(f *file) bool { return x.unparsed[f] != nil && strings.Contains(text, "/"+f.name+":") })
	if unparsed >= 0 {
		return x.unparsed[files[unparsed]]
	}
	failure := &Failure{At: r.chart.At, Message: innermostCause(text)}
	if x.at != nil {
		failure.At = x.at.place()
	}
	_, message, refused := refusal(err)
	switch limit := strings.LastIndex(text, function.ErrLimit.Error()); {
	case refused:
		failure.Message = strings.Join(strings.Fields(message), " ")
	case limit >= 0:
		failure.Message, failure.PastLimit = text[limit:], true
	default:
		// A template that is missing may be in a dependency that is.
		failure.Certain = len(r.Absent) == 0 && len(r.Required) == 0 && misuse().MatchString(failure.Message)
	}
	return failure
}

// innermostCause leaves out the chain of calls, which may quote the whole text given to "tpl".
func innermostCause(text string) string {
	for _, link := range []string{"\n", ">: ", "template: "} {
		if i := strings.LastIndex(text, link); i >= 0 {
			text = text[i+len(link):]
		}
	}
	text, _, _ = strings.Cut(text, " associated with template")
	return strings.TrimSpace(text)
}
