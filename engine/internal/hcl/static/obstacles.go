package static

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// v1_12 is the first release of OpenTofu that leaves the required_version of a .tf file to Terraform.
const v1_12 = v1_0 + 12

// An Obstacle is something that Terraform takes, and that OpenTofu refuses or reads in another way.
type Obstacle struct {
	Fault
	Topic string
	// Blocks says that no release of OpenTofu takes it.
	Blocks bool
}

// OpenTofuObstacles returns what stands between a tree that Terraform runs and OpenTofu.
func OpenTofuObstacles(root *Module, options Options) []Obstacle {
	if len(root.Problems) > 0 {
		return nil
	}
	options.Dialect, options.Disputed = Terraform, false
	known := Check(root, options)
	options.Dialect = OpenTofu
	var obstacles []Obstacle
	for _, fault := range Check(root, options) {
		certain := fault.Doubt == "" || fault.Doubt == onlyIfNewer
		inBoth := slices.ContainsFunc(known, func(other Fault) bool {
			return other.At == fault.At && other.Message == fault.Message && (other.Doubt == "" || other.Doubt == fault.Doubt)
		})
		if !inBoth {
			obstacles = append(obstacles, Obstacle{Fault: fault, Topic: "language", Blocks: certain})
		}
	}
	seen := map[*config.Module]bool{}
	for _, p := range newTree(root, options).places {
		if seen[p.module] {
			continue
		}
		seen[p.module] = true
		for _, block := range p.Blocks {
			if found, is := obstacleIn(block); is {
				found.In = p.Module
				obstacles = append(obstacles, found)
			}
		}
	}
	if backend := root.Backend; backend != nil && lacksHostname(backend) {
		found := noHostname(backend, "the "+root.BackendType()+" backend")
		found.In = root
		obstacles = append(obstacles, found)
	}
	return obstacles
}

func obstacleIn(block *config.Block) (Obstacle, bool) {
	found := Obstacle{Fault: Fault{At: block.Range(), Subject: block.Type}}
	switch constraint := config.Constant(block.Expr("required_version")); {
	case block.Type == "terraform" && constraint != "" && demandsBefore([]string{constraint}, v0_13):
		found.Topic, found.At, found.Blocks = "version constraint", block.Expr("required_version").Range(), true
		found.Message = fmt.Sprintf("required_version is %q, and OpenTofu refuses the provider addresses in a state from before Terraform 0.13", constraint)
		found.Fix = "upgrade Terraform first, and apply once with 0.13 on the way"
	case block.Type == "terraform" && constraint != "" && !allows([]string{constraint}, v1_12-1, v1_12):
		found.Topic, found.At = "version constraint", block.Expr("required_version").Range()
		found.Message = fmt.Sprintf("required_version is %q, and OpenTofu 1.11 compares that with its own version and stops", constraint)
		found.Fix = "run OpenTofu 1.12 or later, which leaves the setting to Terraform, or allow OpenTofu's version too"
	case block.Type == "removed" && block.Lifecycle("destroy") == nil:
		found.Topic = "removed block"
		found.Message = "this removed block has no destroy setting, so Terraform destroys its resource and OpenTofu only forgets it"
		found.Fix = "add a lifecycle block with destroy = true, or with destroy = false to keep the object"
	case block.Type == "import" && block.Expr("identity") != nil:
		found.Topic, found.Message = "language", "OpenTofu imports by identity only from 1.12"
		found.Fix = "run OpenTofu 1.12 or later, or remove the block once it is applied"
	case block.Type == "variable" && block.Expr("const") != nil:
		found.Topic, found.Message = "language", "OpenTofu takes const on a variable only from 1.12"
		found.Fix = "run OpenTofu 1.12 or later, or remove const when Terraform no longer runs the module"
	case block.Type == "data" && readsRemoteWithoutHostname(block):
		return noHostname(block, "the config of "+addressOf(block)), true
	}
	return found, found.Topic != ""
}

func lacksHostname(backend *config.Block) bool {
	return (backend.Type == "cloud" || slices.Contains(backend.Labels, "remote")) && backend.Expr("hostname") == nil
}

func readsRemoteWithoutHostname(block *config.Block) bool {
	settings, isObject := block.Expr("config").(*hclsyntax.ObjectConsExpr)
	return block.Labels[0] == "terraform_remote_state" && config.Constant(block.Expr("backend")) == "remote" && isObject &&
		!slices.ContainsFunc(settings.Items, func(item hclsyntax.ObjectConsItem) bool { return config.KeyName(item.KeyExpr) == "hostname" })
}

func noHostname(block *config.Block, what string) Obstacle {
	return Obstacle{Topic: "HCP Terraform", Blocks: true, Fault: Fault{
		At: block.Range(), Subject: what,
		Message: what + " has no hostname, and OpenTofu has no default for one",
		Fix:     `set hostname = "app.terraform.io", or move the state to another backend`,
	}}
}
