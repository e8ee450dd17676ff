# METADATA
# title: The decision table
# description: A row applies when the facts hold all of its `when`, unless they hold all of its `unless`.
package decision

# `lift` says what would have to change for the tool to be allowed.
exclusions := [
	{
		"id": "no-production-cluster",
		"when": {"production_cluster": false},
		"tool": "crossplane",
		"reason": "there is no production cluster with people on call, and a cluster would be part of every change",
		"lift": "run a production cluster with people on call",
	},
	{
		"id": "plan-must-be-read",
		"when": {"plan_review": "required"},
		"tool": "crossplane",
		"reason": "a person must read a plan before each change, and Crossplane has no plan to approve",
		"lift": "accept a review of the manifests in place of a plan",
	},
]

# `part` is the tool's side of a split, and `meanwhile` what comes closest while the tool is ruled out.
pointers := [
	{
		"id": "inside-servers",
		"when": {"configures_hosts": true},
		"tool": "ansible",
		"reason": "the work is inside servers, which is a job for Ansible",
		"part": "the packages and files inside servers",
	},
	{
		"id": "many-teams",
		"when": {"changed_by": "many-teams"},
		"tool": "crossplane",
		"reason": "many teams ask for the same kinds of infrastructure, and Crossplane can offer each as self-service",
		"part": "what the teams ask for",
		"meanwhile": "publish each kind as a versioned module or component, and apply it from a pull request",
	},
	{
		"id": "drift-reverted",
		"when": {"drift": "reverted"},
		"tool": "crossplane",
		"reason": "changes made by hand must be undone within minutes, and only Crossplane is always running",
		"part": "the resources whose drift must be reverted",
		"meanwhile": "run a plan on a schedule and alert on a difference; drift then lasts until someone applies",
	},
	{
		"id": "program-logic",
		"when": {"needs_program_logic": true},
		"tool": "pulumi",
		"reason": "the code needs loops over API results, libraries or unit tests, and Pulumi runs real programs",
		"part": "the code that needs loops over API results, libraries or unit tests",
		"meanwhile": "let a tested program write the input files that the current tool reads",
	},
	{
		"id": "product-creates-stacks",
		"when": {"changed_by": "product"},
		"unless": {"has_hcl": true, "needs_program_logic": false},
		"tool": "pulumi",
		"reason": "a product creates stacks, and it can call Pulumi as a library, through the Automation API",
		"part": "the stacks that the product creates",
		"meanwhile": "let the product start the current tool through a job runner",
	},
	{
		"id": "product-runs-hcl",
		"when": {"changed_by": "product", "has_hcl": true, "needs_program_logic": false},
		"tool": "opentofu",
		"reason": "a product creates stacks, but the HCL exists and needs no logic, so a job runner can apply it",
		"part": "the stacks that the product creates",
		"meanwhile": "let the product start each current tool through a job runner",
	},
]

cloud_resources_stay := {
	"id": "cloud-resources-stay",
	"when": {"configures_hosts": true, "current": true},
	"reason": "the servers and the other cloud resources stay with the tool that they have",
	"part": "the cloud resources that it holds today",
}

cluster_stays := {
	"id": "cluster-stays",
	"when": {"cluster": true},
	"reason": "the cluster and the network under it stay, since Crossplane cannot build the cluster that it runs on",
	"part": "the cluster and the network under it",
}

# The languages, in lower case, in which a Pulumi program can have logic, and the runtime of each.
pulumi_runtimes := {
	"typescript": "typescript", "ts": "typescript",
	"javascript": "javascript", "js": "javascript", "node": "javascript", "nodejs": "javascript",
	"python": "python",
	"go": "go", "golang": "go",
	"csharp": "csharp", "c#": "csharp", "dotnet": "csharp", ".net": "csharp",
	"fsharp": "fsharp", "f#": "fsharp",
	"visualbasic": "visualbasic", "vb": "visualbasic",
	"java": "java", "kotlin": "java", "scala": "java",
}
