package graph

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/language"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/runner"
	"github.com/iac-advisor/iac-advisor/engine/pulumi/internal/urn"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// maxMessage bounds what a gap quotes of a program's error, in code points.
const maxMessage = 240

const (
	useRealEngine = "run with --engine cli and your own login"
	giveKey       = "give its value under values in .iac-advisor.yaml"
	giveValue     = "give that config value or function result in .iac-advisor.yaml"
)

func (b *Builder) addGap(gap model.Gap) {
	gap.Location = cmp.Or(gap.Location, b.project.Location())
	b.Graph.Gaps = append(b.Graph.Gaps, gap)
}

func (b *Builder) addGaps(instances []*instance) {
	told := map[model.Location]bool{}
	for _, i := range instances {
		prefix := urn.Parse(i.URN).TypePrefix()
		if i.Remote {
			why := b.Quote(b.placeholders.ScrubMessage(i.Unbuilt.Reason))
			b.addGap(model.Gap{
				Code: model.GapOpaqueComponent, Subject: i.Type + " " + i.name, Location: i.source.Location,
				Reason: strings.TrimSuffix(fmt.Sprintf("the resources inside %s %q are built by a plugin, which is not run: %s", i.Type, i.name, why), ": "),
				Remedy: cmp.Or(i.Unbuilt.Remedy, useRealEngine), Hides: []string{prefix + "$"},
			})
		}
		if parent := b.instances[i.Parent]; i.uncounted && !told[i.source.Location] && (parent == nil || !parent.uncounted) {
			told[i.source.Location] = true
			b.addGap(model.Gap{
				Code: model.GapUnknownCount, Subject: i.Type + " " + i.name, Location: i.source.Location,
				Reason: fmt.Sprintf("a value that only a real run knows decides how many of %s are made here", i.Type),
				Remedy: giveValue, Hides: []string{prefix},
			})
		}
	}
	b.addAbsent(instances)
	for _, branch := range b.runs.Untaken {
		b.addUntaken(branch)
	}
	for _, key := range b.runs.Untried {
		b.addGap(model.Gap{
			Code: model.GapUnknownConfig, Subject: key, Hides: []string{""},
			Reason: fmt.Sprintf("an ESC environment may set config key %q, and the program ran only without it", key),
			Remedy: giveKey,
		})
	}
	for _, token := range slices.Sorted(slices.Values(b.runs.Main.Unanswered)) {
		b.addGap(model.Gap{
			Code: model.GapOpaqueComponent, Subject: token, Location: chartLocation(instances), Hides: []string{""},
			Reason: token + " is not evaluated, so the resources that come of its result are missing", Remedy: useRealEngine,
		})
	}
	for _, key := range b.runs.PlaceholderObjects {
		b.addGap(model.Gap{
			Code: model.GapUnknownConfig, Subject: key, Hides: []string{""},
			Reason: fmt.Sprintf("the object in config key %q is not available, so the program ran without its fields", key),
			Remedy: "give an example of it under values in .iac-advisor.yaml",
		})
	}
	for _, name := range b.runs.PlaceholderFiles {
		b.addGap(model.Gap{
			Code: model.GapUntrackedFile, Subject: name, Hides: []string{""},
			Reason: "git leaves out " + name + ", so the program ran with a placeholder for it", Remedy: "build or create it before the check",
		})
	}
	if b.runs.Failure != nil {
		b.Fail(b.runs.Failure)
	}
}

// addAbsent tells of the calls that make resources only in the run with other placeholders.
func (b *Builder) addAbsent(instances []*instance) {
	other := cmp.Or(b.runs.Control, b.runs.Preview)
	if b.runs.Failure != nil || other == b.runs.Main {
		return
	}
	surplus := runner.Pair(b.runs.Main.Record, other.Record).Surplus
	for _, i := range instances {
		delete(surplus, runner.Site(i.Registration))
	}
	hides := map[model.Location][]string{}
	for _, r := range other.Resources {
		if surplus[runner.Site(r)] {
			at, _ := b.source(r)
			hides[at.Location] = append(hides[at.Location], urn.Parse(r.URN).TypePrefix()+"::")
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(hides), model.Location.Compare) {
		prefixes := slices.Compact(slices.Sorted(slices.Values(hides[at])))
		token := urn.Parse(prefixes[0]).Type()
		b.addGap(model.Gap{
			Code: model.GapUnknownCount, Subject: token, Location: at, Hides: prefixes,
			Reason: fmt.Sprintf("a value that only a real run knows decides whether %s is made here", token),
			Remedy: giveValue,
		})
	}
}

func (b *Builder) addUntaken(branch runner.Untaken) {
	name, isVariable := strings.CutPrefix(branch.Key, runner.VariablePrefix)
	what, remedy := fmt.Sprintf("config key %q", name), giveKey
	if isVariable {
		what, remedy = "the environment variable "+name, "pass it with --env "+name+", set or unset as in a real run"
	}
	b.addGap(model.Gap{
		Code: model.GapUnknownCount, Subject: name, Location: branch.Location, Hides: []string{""},
		Reason: what + " decides whether resources are made here, and that code did not run", Remedy: remedy,
	})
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

// A failureGap is the gap for one cause of failure. The failure's own remedy comes before this one.
type failureGap struct {
	code, reason, remedy string
	// partial says that the program is not at fault, so the project has not failed.
	partial bool
}

var failureGaps = map[language.Cause]failureGap{
	language.Crash:       {model.GapProgramFailed, "the program failed: ", "correct it, or pass a variable that it needs with --env", false},
	language.Syntax:      {model.GapInvalidSyntax, "", "correct it", false},
	language.NoRuntime:   {model.GapRuntimeMissing, "the program cannot run: ", "", false},
	language.NoPackages:  {model.GapPackagesMissing, "the program cannot run: ", "", false},
	language.Unsupported: {model.GapUnsupportedRuntime, "", useRealEngine, true},
	language.NoIsolation: {model.GapNoIsolation, "the program was not run: ", "allow user namespaces, or leave out --require-isolation", false},
	language.Stopped:     {model.GapProgramStopped, "the program was stopped: ", useRealEngine, false},
	language.Offline: {
		model.GapNeedsNetwork, "the program reaches for the network or for credentials: ",
		"if you trust it, run with --allow-network, and pass its variables with --env", true,
	},
}

var placeholderCrash = failureGap{
	model.GapPlaceholderCrash, "the program raised an error, perhaps on a placeholder: ",
	"give the real config value or function result in .iac-advisor.yaml, or " + useRealEngine, true,
}

// Fail records why a program did not run to its end.
func (b *Builder) Fail(failure *language.Failure) {
	message := b.Quote(b.agreedMessage(failure))
	gap := failureGaps[failure.Cause]
	switch {
	case failure.Cause == language.Syntax:
		b.Graph.Facts = append(b.Graph.Facts, model.SyntaxError(failure.Location, message))
		message = failure.Location.File + " does not parse"
	case failure.Cause == language.Offline && failure.LoginTool != "":
		message += ", after it ran " + failure.LoginTool
	case failure.Cause == language.Stopped:
		gap.partial = b.runs != nil && b.runs.Main.Failure == nil
	case failure.Cause == language.Crash && b.runs != nil && b.runs.MayBePlaceholder:
		gap = placeholderCrash
	}
	if failure.UntrackedFile != "" {
		gap.remedy = "git leaves out " + b.placeholders.ScrubMessage(failure.UntrackedFile) + ", so build or create it before the check"
	}
	b.Graph.Failed = !gap.partial
	b.addGap(model.Gap{
		Code: gap.code, Reason: gap.reason + message, Remedy: cmp.Or(failure.Remedy, gap.remedy), Location: failure.Location, Hides: []string{""},
	})
}

var absolutePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s'"(=])(?:file://)?(?:[A-Z]:)?(?:[/\\][\w.@+-]+){2,}[/\\]`)
})

// agreedMessage leaves out of an error what the runs disagree on, which was computed from a placeholder.
func (b *Builder) agreedMessage(failure *language.Failure) string {
	if b.runs != nil && b.runs.Main.Failure != nil && b.runs.Main.Failure.Location == failure.Location {
		return commonStart(failure.Message, b.runs.Main.Failure.Message)
	}
	return failure.Message
}

// Quote returns a message fit for a gap: short, and with no secret or path of this machine in it.
func (b *Builder) Quote(message string) string {
	message = b.scrub(message)
	if secret.Formatted(message) {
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
