package static

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// A target is the address in a removed or import block, or one of those in a moved block.
type target struct {
	address
	subject string
	at      hcl.Range
	// unsure is a doubt about the keys in it.
	unsure string
}

type move struct{ from, to target }

// isWhole reports whether a move takes all instances along.
func (m move) isWhole() bool { return !m.from.last().hasKey() && !m.to.last().hasKey() }

// An endpoint tells a block from its one instance, which are spelt the same.
type endpoint struct {
	address string
	whole   bool
}

func (m move) endpoints() (from, to endpoint) {
	return endpoint{m.from.String(), m.isWhole()}, endpoint{m.to.String(), m.isWhole()}
}

// checkTarget reads an argument that holds an address. Its address is nil if it is missing or malformed.
func (a *analysis) checkTarget(block *config.Block, name string) (target, []hclsyntax.Expression) {
	x := block.Expr(name)
	if x == nil {
		return target{}, nil
	}
	parsed, computed := parseAddress(x)
	switch {
	case parsed == nil:
		a.report(x.Range(), name, "%s must be the address of a resource or a module", name).
			fix("write it like aws_vpc.main or module.network, with no quotes and no attribute")
		return target{}, nil
	case len(computed) > 0 && block.Type != "import":
		a.report(x.Range(), name, "the keys in %s must be constants", aBlock(block.Type)).fix("write one block for each key")
		return target{}, nil
	}
	if a.subject == block.Type {
		a.subject += " " + parsed.String()
	}
	if parsed.hasMode("ephemeral") || parsed.hasMode("data") && block.Type != "moved" {
		a.report(x.Range(), name, "%s is for managed resources, and %s is none", aBlock(block.Type), parsed).fix("remove the block")
		return target{}, nil
	}
	return target{address: parsed, subject: a.subject, at: x.Range()}, computed
}

var movedShape = shape{{name: "from", required: true}, {name: "to", required: true}}

// checkMoved lets the types of two resources differ: their provider may be able to convert the state.
func (a *analysis) checkMoved(block *config.Block) {
	from, _ := a.checkTarget(block, "from")
	to, _ := a.checkTarget(block, "to")
	a.checkShape(block, movedShape)
	switch {
	case from.address == nil || to.address == nil:
	case from.isModule() != to.isModule():
		a.report(block.Range(), "to", "from and to must both be resources, or both be modules").fix("to move a resource into a module, give its whole new address")
	case from.String() == to.String():
		a.report(block.Range(), "to", "from and to are the same address").fix("correct one of them, or remove the block").atPlan = true
	default:
		a.moves = append(a.moves, move{from, to})
	}
}

// checkMoves checks a module's moves against each other.
func (a *analysis) checkMoves() {
	destinations, sources := map[endpoint]endpoint{}, map[endpoint]endpoint{}
	for _, m := range a.moves {
		a.subject = m.from.subject
		from, to := m.endpoints()
		if other, found := destinations[from]; found && other != to {
			a.report(m.to.at, to.address, "%s already moves to %s", from.address, other.address).fix("keep one of the two moves").atPlan = true
			continue
		}
		if other, found := sources[to]; found && other != from {
			a.report(m.from.at, from.address, "%s already moves to %s", other.address, to.address).
				fix("keep one of the two moves, or chain them: from the oldest name to the next").atPlan = true
			continue
		}
		destinations[from], sources[to] = to, from
	}
	// What is left has one way in and one way out at each address, so a walk ends or comes back.
	for _, m := range a.moves {
		start, _ := m.endpoints()
		for at, found := destinations[start]; found; {
			if at == start {
				a.subject = m.from.subject
				a.report(m.from.at, "cycle", "the moves from %s lead back to it", start.address).fix("remove the move that is out of date")
			}
			next, more := destinations[at]
			delete(destinations, at)
			at, found = next, more && at != start
		}
	}
}

var (
	removedShape = shape{
		{name: "from", required: true},
		{name: "lifecycle", kind: blocks},
		{name: "provisioner", kind: blocks, labels: 1},
		{name: "connection", kind: oneBlock, only: Terraform},
	}
	removedLifecycleShape = shape{{name: "destroy", kind: constantBool}}
)

func (a *analysis) checkRemoved(block *config.Block) {
	from, _ := a.checkTarget(block, "from")
	a.checkShape(block, removedShape)
	for i, lifecycle := range nestedOf(block, "lifecycle", 0) {
		a.checkShape(lifecycle, removedLifecycleShape)
		if i > 0 {
			a.report(lifecycle.Range(), "lifecycle", "a removed block takes only one lifecycle block").fix("merge the two").onlyBy(OpenTofu)
		}
	}
	for _, provisioner := range nestedOf(block, "provisioner", 1) {
		if keyword(provisioner.Expr("when")) != "destroy" {
			a.report(provisioner.Range(), "when", "a provisioner in a removed block can run only at destroy").fix("set when = destroy")
		}
		if from.address != nil && from.isModule() {
			a.report(provisioner.Range(), "provisioner", "the removal of a module takes no provisioner").fix("write a removed block for the resource")
		}
	}
	// The tools read a provisioner's content only if the state has something to destroy.
	earlier := len(a.findings)
	a.checkProvisioners(block, scope{})
	for _, f := range a.findings[earlier:] {
		if f.Name != "when" && f.Name != "on_failure" {
			f.unsure = "this is refused only while the state holds the resource"
		}
	}
	switch {
	case from.address == nil:
	case slices.ContainsFunc(from.address, step.hasKey):
		a.report(from.at, "from", "a removed block is for all instances, so its address takes no key").fix("remove the key")
	default:
		a.removals = append(a.removals, from)
	}
}

var importShape = shape{{name: "to", required: true}, {name: "id"}, {name: "identity"}, {name: "for_each"}, {name: "provider"}}

func (a *analysis) checkImport(block *config.Block) {
	to, keys := a.checkTarget(block, "to")
	earlier := len(a.findings)
	a.checkShape(block, importShape)
	switch id, identity := block.Expr("id"), block.Expr("identity"); {
	case id == nil && identity == nil && !wasMeant(a.findings[earlier:], "id"):
		a.report(block.Range(), "id", "an import block needs id or identity").fix("set id")
	case id != nil && identity != nil:
		a.report(identity.Range(), "identity", "an import block cannot have both id and identity").fix("keep one of the two")
	}
	f := a.report(block.Range(), "import", "OpenTofu takes import blocks only in the root module").fix("move it there, with the whole address in to")
	f.conditions = conditions{tool: OpenTofu, childOnly: true, novel: true}

	s := scope{conditions: conditions{rootOnly: true}}
	a.checkExpression(block.Expr("for_each"), s)
	if block.Expr("for_each") != nil && len(literalKeys(block)) == 0 {
		to.unsure = "this is refused only if the for_each of the import block is not empty"
	}
	s.repeated, s.conditions.unsure = block, to.unsure
	for _, x := range append(keys, block.Expr("id"), block.Expr("identity")) {
		a.checkExpression(x, s)
	}
	if x := block.Expr("provider"); x != nil {
		a.parseProviderName(x)
		if len(to.address) > 1 {
			a.report(x.Range(), "provider", "an import into a module takes no provider").fix("remove it: the module's own provider is used")
		}
	}
	switch {
	case to.address == nil:
	case to.isModule():
		a.report(to.at, "to", "an import block imports one resource, not a module").fix("add the resource's type and name")
	default:
		a.imports = append(a.imports, to)
		if !to.isComputed() && block.Expr("for_each") == nil {
			a.declareOnce("an import to "+to.String(), to.at)
		}
	}
}

// checkRefactoring checks the addresses of moved, removed and import blocks against the tree.
func (p *place) checkRefactoring() {
	for _, m := range p.analysis.moves {
		if p.stillHas(m) {
			p.subject = m.from.subject
			f := p.report(m.from.at, "from", "%s is moved away, but is still declared", m.from.address)
			f.fix("rename the block to match to, or remove the move")
			f.atPlan = true
		}
	}
	for _, from := range p.analysis.removals {
		if holder := p.holderOf(from.address); holder != nil && holder.blockOf(from.last()) != nil {
			p.subject = from.subject
			p.report(from.at, "from", "%s is removed, but is still declared", from.address).fix("delete its block, or this one")
		}
	}
	if p.parent == nil {
		for _, to := range p.analysis.imports {
			p.subject = to.subject
			p.checkImportTarget(to)
		}
	}
}

// holderOf returns the module that an address's last step is in, or nil if that was not read.
func (p *place) holderOf(a address) *place {
	for _, s := range a[:len(a)-1] {
		p = p.children[s.call()]
		if p == nil {
			return nil
		}
	}
	return p
}

func (p *place) stillHas(m move) bool {
	for _, s := range m.from.address[:len(m.from.address)-1] {
		if !p.hasStep(s) || p.children[s.call()] == nil {
			return false
		}
		p = p.children[s.call()]
	}
	if m.isWhole() {
		return p.blockOf(m.from.last()) != nil
	}
	return p.hasStep(m.from.last())
}

func (p *place) checkImportTarget(to target) {
	holder := p
	for i, s := range to.address {
		name := append(slices.Clone(to.address[:i]), step{name: s.name}).String()
		block := holder.blockOf(s)
		if block == nil {
			f := p.report(to.at, name, "the import is to %s, which is not declared", name).fix("declare it, or correct the address")
			f.unsure = holder.unseenFiles()
			if s.call() != "" {
				p.suggest(f, s.call(), to.at, holder.Calls.Names)
			} else {
				p.suggest(f, s.name, to.at, holder.Resources.Names)
			}
			return
		}
		if problem := keyProblem(s, repetitionOf(block)); problem != "" {
			p.report(to.at, name, "%s %s", name, problem).fix("correct the key in to").unsure = to.unsure
		}
		holder = holder.children[s.call()]
		if holder == nil {
			return
		}
	}
}

func keyProblem(s step, option string) string {
	switch {
	case option == "" && s.hasKey():
		return "has neither count nor for_each, so it takes no key"
	case option != "" && !s.hasKey():
		return "has " + option + ", so the import must say which instance it means"
	case option == "" || s.isComputed():
	case option == "count" && !isNumber(s.key):
		return "has count, so its keys are numbers"
	case option == "for_each" && isNumber(s.key):
		return "has for_each, so its keys are strings"
	}
	return ""
}
