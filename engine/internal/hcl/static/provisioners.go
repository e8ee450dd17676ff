package static

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

var provisionerMetaShape = shape{{name: "when"}, {name: "on_failure"}, {name: "connection", kind: oneBlock}}

var provisionerShapes = map[string]shape{
	"local-exec":  {{name: "command", required: true}, {name: "interpreter"}, {name: "working_dir"}, {name: "environment"}, {name: "quiet"}},
	"remote-exec": {{name: "inline"}, {name: "script"}, {name: "scripts"}},
	"file":        {{name: "destination", required: true}, {name: "source"}, {name: "content"}},
}

var connectionShape = shape{
	{name: "type"}, {name: "host"}, {name: "port"}, {name: "user"}, {name: "password"}, {name: "timeout"},
	{name: "script_path"}, {name: "target_platform"},
	{name: "private_key"}, {name: "certificate"}, {name: "host_key"}, {name: "agent"}, {name: "agent_identity"},
	{name: "proxy_scheme"}, {name: "proxy_host"}, {name: "proxy_port"}, {name: "proxy_user_name"}, {name: "proxy_user_password"},
	{name: "bastion_host"}, {name: "bastion_host_key"}, {name: "bastion_port"}, {name: "bastion_user"},
	{name: "bastion_password"}, {name: "bastion_private_key"}, {name: "bastion_certificate"},
	{name: "https"}, {name: "insecure"}, {name: "cacert"}, {name: "use_ntlm"},
}

// checkProvisioners checks those of a resource or a removed block. The tools read the block's own
// connection only for a provisioner.
func (a *analysis) checkProvisioners(holder *config.Block, s scope) {
	provisioners := nestedOf(holder, "provisioner", 1)
	if len(provisioners) == 0 {
		return
	}
	s.self = true
	shared := holder.Nested("connection")
	anyAtDestroy := false
	for _, provisioner := range provisioners {
		atDestroy := keyword(provisioner.Expr("when")) == "destroy"
		anyAtDestroy = anyAtDestroy || atDestroy
		a.checkProvisioner(provisioner, atDestroy, s)
		own := provisioner.Nested("connection")
		a.checkConnection(own, atDestroy, s)
		a.checkHost(own, shared)
	}
	a.checkConnection(shared, anyAtDestroy, s)
}

func (a *analysis) checkProvisioner(block *config.Block, atDestroy bool, s scope) {
	arguments, nested := a.checkMeta(block, provisionerMetaShape)
	a.checkKeyword(block.Expr("when"), "when", "create", "destroy")
	a.checkKeyword(block.Expr("on_failure"), "on_failure", "continue", "fail")
	if own, isBuiltIn := provisionerShapes[block.Labels[0]]; isBuiltIn {
		a.checkMembers(block, slices.Concat(own, provisionerMetaShape), arguments, nested)
	} else {
		a.reportUnknownProvisioner(block)
	}
	for _, argument := range arguments {
		a.checkProvisionerArgument(argument.Expr, atDestroy, s)
	}
}

func (a *analysis) reportUnknownProvisioner(block *config.Block) {
	name, at := block.Labels[0], block.LabelRange(0)
	f := a.report(at, name, "there is no built-in provisioner %q", name).fix("use local-exec, remote-exec or file")
	a.suggest(f, name, at, slices.Sorted(maps.Keys(provisionerShapes)))
	switch {
	case slices.Contains([]string{"chef", "habitat", "puppet", "salt-masterless"}, name):
		f.refusedSince(v0_15)
	case f.Nearest == "":
		f.unsure = "a plugin that is installed by hand may supply it"
	}
}

func (a *analysis) checkConnection(block *config.Block, atDestroy bool, s scope) {
	if block == nil {
		return
	}
	a.checkShape(block, connectionShape)
	for _, argument := range block.Attributes {
		a.checkProvisionerArgument(argument.Expr, atDestroy, s)
	}
}

// checkHost takes a provisioner's connection and its resource's, which are merged. Either may be nil.
func (a *analysis) checkHost(own, shared *config.Block) {
	connection := cmp.Or(own, shared)
	if connection != nil && own.Expr("host") == nil && shared.Expr("host") == nil {
		a.report(connection.Range(), "host", `a connection block needs the argument "host"`).fix("set host")
	}
}

func (a *analysis) checkProvisionerArgument(x hclsyntax.Expression, atDestroy bool, s scope) {
	if !atDestroy {
		a.checkExpression(x, s)
		return
	}
	walker{visit: func(u use) {
		root := nameAt(u.traversal, 0)
		if u.call != nil || isInstanceKey(u.traversal) || slices.Contains([]string{"self", "path", "terraform", "tofu"}, root) {
			// What is left of a removed resource may have had either kind of key.
			if s.repeated != nil || !isInstanceKey(u.traversal) {
				a.checkUse(u, &s)
			}
			return
		}
		a.report(u.traversal.SourceRange(), "when", "a provisioner that runs at destroy can refer only to self, count.index, each.key, path and terraform").
			fix("keep the value in an argument of the resource, such as input or triggers, and read it through self").refusedSince(v0_13)
	}}.walk(x)
}
