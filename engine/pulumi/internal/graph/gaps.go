package graph

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// maxMessage bounds what a gap quotes of a program's error, in code points.
const maxMessage = 240

const useRealEngine = "run with --engine cli and your own login"

func (b *Builder) addGap(gap model.Gap) {
	gap.Location = cmp.Or(gap.Location, b.project.Location())
	b.Graph.Gaps = append(b.Graph.Gaps, gap)
}

func (b *Builder) addGaps(instances []*instance) {
	told := map[model.Location]bool{}
	for _, i := range instances {
		parts := urn.Parse(i.URN)
		parts.Name = ""
		if i.Remote {
			b.addGap(model.Gap{
				Code: model.GapOpaqueComponent, Subject: i.Type + " " + i.name, Location: i.source.Location,
				Reason: fmt.Sprintf("the resources inside %s %q are built by a plugin, which is not run", i.Type, i.name),
				Remedy: useRealEngine, Hides: []string{strings.TrimSuffix(parts.String(), "::") + "$"},
			})
		}
		if parent := b.instances[i.Parent]; i.uncounted && !told[i.source.Location] && (parent == nil || !parent.uncounted) {
			told[i.source.Location] = true
			b.addGap(model.Gap{
				Code: model.GapUnknownCount, Subject: i.Type + " " + i.name, Location: i.source.Location,
				Reason: fmt.Sprintf("a value that only a real run knows decides how many of %s are made here", i.Type),
				Remedy: "give that config value or function result in .iac-advisor.yaml", Hides: []string{strings.TrimSuffix(parts.String(), "::")},
			})
		}
	}
	for _, token := range slices.Sorted(slices.Values(b.runs.Main.Unanswered)) {
		b.addGap(model.Gap{
			Code: model.GapOpaqueComponent, Subject: token, Location: chartLocation(instances), Hides: []string{""},
			Reason: token + " is not evaluated, so the resources that come of its result are missing", Remedy: useRealEngine,
		})
	}
	for _, key := range b.runs.MadeUpObjects {
		b.addGap(model.Gap{
			Code: model.GapUnknownConfig, Subject: key, Hides: []string{""},
			Reason: fmt.Sprintf("the object in config key %q is not at hand, so the program ran without its fields", key),
			Remedy: "give an example of it under values in .iac-advisor.yaml",
		})
	}
	if b.runs.Failure != nil {
		b.Fail(b.runs.Failure, b.runs.Provoked)
	}
}

// chartLocation returns the first of the Kubernetes SDK's components that render manifests.
func chartLocation(instances []*instance) model.Location {
	for _, i := range instances {
		if !i.Custom && !i.Remote && urn.Package(i.Type) == "kubernetes" {
			return i.source.Location
		}
	}
	return model.Location{}
}

// Fail records why a program did not run to its end. provoked says that a made-up value may be why.
func (b *Builder) Fail(failure *language.Failure, provoked bool) {
	message := b.Quote(b.agreedMessage(failure))
	gap := model.Gap{Location: failure.Location, Remedy: failure.Remedy, Hides: []string{""}}
	failed := true
	switch cause := failure.Cause; {
	case cause == language.Syntax:
		b.Graph.Facts = append(b.Graph.Facts, model.SyntaxError(failure.Location, message))
		gap.Code, gap.Reason, gap.Remedy = model.GapInvalidSyntax, failure.Location.File+" does not parse", "correct it"
	case cause == language.NoRuntime:
		gap.Code, gap.Reason = model.GapRuntimeMissing, "the program cannot run: "+message
	case cause == language.NoPackages:
		gap.Code, gap.Reason = model.GapPackagesMissing, "the program cannot run: "+message
	case cause == language.Unsupported:
		gap.Code, gap.Reason, gap.Remedy, failed = model.GapUnsupportedRuntime, message, useRealEngine, false
	case cause == language.NoIsolation:
		gap.Code, gap.Reason, gap.Remedy = model.GapNoIsolation, "the program was not run: "+message, "allow user namespaces, or leave out --require-isolation"
	case cause == language.Offline:
		gap.Code, gap.Reason, failed = model.GapNeedsNetwork, "the program reaches for the network or for credentials: "+message, false
		gap.Remedy = "if you trust it, run with --allow-network, and pass its variables with --env"
	case cause == language.Stopped:
		gap.Code, gap.Reason, failed = model.GapProgramStopped, "the program was stopped: "+message, b.runs == nil || b.runs.Main.Failure != nil
		gap.Remedy = cmp.Or(gap.Remedy, useRealEngine)
	case provoked:
		gap.Code, gap.Reason, failed = model.GapPlaceholderCrash, "the program raised an error, perhaps on a made-up value: "+message, false
		gap.Remedy = "give the real config value or function result in .iac-advisor.yaml, or " + useRealEngine
	default:
		gap.Code, gap.Reason = model.GapProgramFailed, "the program failed: "+message
		gap.Remedy = "correct it, or pass a variable that it needs with --env"
	}
	b.Graph.Failed = failed
	b.addGap(gap)
}

var absolutePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s'"(=])(?:file://)?(?:[A-Z]:)?(?:[/\\][\w.@+-]+){2,}[/\\]`)
})

// agreedMessage leaves out of an error what the runs disagree on, which was computed from a tracer.
func (b *Builder) agreedMessage(failure *language.Failure) string {
	if b.runs != nil && b.runs.Main.Failure != nil && b.runs.Main.Failure.Location == failure.Location {
		return commonStart(failure.Message, b.runs.Main.Failure.Message)
	}
	return failure.Message
}

// Quote returns a message fit for a gap: short, and with no secret or path of this machine in it.
func (b *Builder) Quote(message string) string {
	if message = b.scrub(message); secret.Formatted(message) {
		return "its message holds a credential, and is not shown"
	}
	if runes := []rune(message); len(runes) > maxMessage {
		return string(runes[:maxMessage]) + "..."
	}
	return message
}

func (b *Builder) scrub(message string) string {
	// The longest goes first, since one secret may hold another.
	slices.SortStableFunc(b.withheld, func(x, y string) int { return len(y) - len(x) })
	for _, value := range b.withheld {
		message = strings.ReplaceAll(message, value, "<secret>")
	}
	message = strings.ReplaceAll(message, b.project.Tree.Root+string(os.PathSeparator), "")
	return absolutePath().ReplaceAllString(b.relative(message), "$1.../")
}

// Withhold names a value that no message may show, such as that of a variable passed to programs.
func (b *Builder) Withhold(value string) {
	if len(value) >= minEcho {
		b.withheld = append(b.withheld, value)
	}
}
