package terragrunt

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/eval"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/expr"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/value"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
)

// An evaluation reads one unit or stack, with all the files that it includes or reads.
type evaluation struct {
	disk
	estate *Estate
	// original is the absolute folder of the unit or stack.
	original string
	// unitAt stands for the places in someone else's files.
	unitAt hcl.Range
	// follow is nil while no other unit's outputs are wanted.
	follow   func(*model.Link)
	fixtures map[string]any

	budget expr.Budget
	// read holds the results of read_terragrunt_config. One that is being read is nil.
	read map[string]*readResult
	// ciphertexts are the contents of the files behind the results of sops_decrypt_file.
	ciphertexts map[model.Origin]string
	// tfvars are the values behind the results of read_tfvars_file.
	tfvars map[string]*value.Value
	// assumed says that the expression in evaluation has met an assumed value.
	assumed bool

	// files are the Terragrunt files that were read, and links the dependencies whose outputs may be.
	files []*file
	links []*model.Link
	// valueFiles are the tfvars files that were read, and fragments the configuration files that were read as text.
	valueFiles, fragments []string
	hidden                map[hcl.Range]bool
}

func (e *Estate) newEvaluation(dir string, generated map[string]folder) *evaluation {
	d := newDisk(e.loader, generated)
	return &evaluation{
		disk: d, estate: e, original: d.abs(dir),
		read: map[string]*readResult{}, ciphertexts: map[model.Origin]string{}, tfvars: map[string]*value.Value{},
		hidden: map[hcl.Range]bool{},
	}
}

// A fault is something that Terragrunt refuses, or that could not be evaluated.
type fault struct {
	at      hcl.Range
	subject string
	err     error
	// doubtful says that a real run may have other values, on which it succeeds.
	doubtful bool
}

// certain reports whether the fault is a finding and not a gap.
func (f fault) certain() bool {
	return !f.doubtful && expr.LimitationOf(f.err) == nil && !eval.MayBeSupplied(f.err)
}

type faults []fault

func (f *faults) add(at hcl.Range, subject string, err error, doubtful bool) {
	if inner, isPlaced := errors.AsType[*expr.Error](err); isPlaced {
		at = inner.At
	}
	*f = append(*f, fault{at, subject, err, doubtful})
}

// A refusal is an error that may know the name at fault, or its fix.
type refusal struct{ model.InvalidConfig }

func (r *refusal) Error() string { return r.Message }

func refuse(fix, format string, args ...any) error {
	return &refusal{model.InvalidConfig{Message: fmt.Sprintf(format, args...), Fix: fix}}
}

// undeclared is the error for a name that is none of some choices.
func undeclared(what, name string, choices []string) error {
	fault := &model.InvalidConfig{Message: fmt.Sprintf("there is no %s %q", what, name), Fix: "declare it, or correct the name"}
	return &refusal{*fault.Suggest(name, choices)}
}

// An unreadable is a file that does not parse, or cannot be read.
type unreadable struct{ *config.Problem }

func (u *unreadable) Error() string { return u.Message }

const (
	remedyPlan  = "give the unit's plan with --plan, from `terragrunt plan -out=FILE` and `terragrunt show -json FILE`"
	remedyOther = "correct the error, or close the gap, in what it depends on"
)

func notEvaluated(format string, args ...any) error {
	return &expr.Limitation{Code: model.GapTerragrunt, Reason: fmt.Sprintf(format, args...), Remedy: remedyPlan}
}

// notKnown is the error for a setting that is needed, and whose value is unknown.
func notKnown(what string, v *value.Value) error {
	cause, remedy := dependsOn(v)
	return &expr.Limitation{Code: model.GapTerragrunt, Reason: fmt.Sprintf("%s depends on %s", what, cause), Remedy: remedy}
}

// export adds a fault to a graph. fallback is the place for one in someone else's file.
func (f fault) export(graph *model.Graph, loader *config.Loader, fallback hcl.Range) {
	problem, isUnreadable := errors.AsType[*unreadable](f.err)
	if isUnreadable && !f.doubtful && config.Own(problem.At) {
		eval.Refuse(graph, loader, problem.Problem)
		return
	}
	if !config.Own(f.at) {
		f.at = fallback
	}
	if f.certain() {
		data := model.CopyFact(eval.Describe(f.err))
		if refused, isRefusal := errors.AsType[*refusal](f.err); isRefusal {
			data = new(refused.InvalidConfig)
		}
		fact := &model.Fact{Address: f.subject, Source: model.Source{Location: loader.Locate(f.at)}, Data: data}
		fact.Redact(secret.MaskLine)
		graph.Facts = append(graph.Facts, fact)
		return
	}
	message, _, _ := strings.Cut(f.err.Error(), "\n")
	gap := model.Gap{
		Code: model.GapTerragrunt, Subject: f.subject, Location: loader.Locate(f.at),
		Reason: fmt.Sprintf("%s was not evaluated: %s", f.subject, message),
		Remedy: "supply the file, or the environment variables with --env, as a real run does",
	}
	if limitation := expr.LimitationOf(f.err); limitation != nil {
		gap.Code, gap.Reason, gap.Remedy = limitation.Code, limitation.Reason, limitation.Remedy
	}
	graph.Gaps = append(graph.Gaps, gap)
}
