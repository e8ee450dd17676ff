package decision

current := {tool | some tool in input.current}

# The scan bars a move to a tool. Unlike an exclusion, a bar leaves in place what the tool holds already.
bars := array.concat(counterpart_bars, cluster_bars)

barred := {row.tool | some row in bars}

counterpart_bars := [row |
	some tool, counted in input.counterparts
	counted.unknown > counted.known
	row := {
		"id": "no-counterpart",
		"when": {"counterparts": true},
		"tool": tool,
		"reason": counted.lack,
		"lift": sprintf("look for providers that cover %s", [counted.providers]),
	}
]

default cluster_bars := []

cluster_bars := [{
	"id": "only-cluster",
	"when": {"cluster": true},
	"tool": "crossplane",
	"reason": "all of it is a cluster or the network under one, and Crossplane cannot build the cluster that it runs on",
	"lift": "run Crossplane on another cluster, which this group does not build",
}] if {
	input.holds_cluster
	input.counterparts.crossplane.known + input.counterparts.crossplane.unknown == 0
}

# The rows by which a current tool keeps a part of the group, while another tool takes the rest.
staying(answers) := [object.union(cloud_resources_stay, {"tool": tool}) | some tool in current] if {
	answers.configures_hosts
} else := [object.union(cluster_stays, {"tool": tool}) | some tool in (current - {"crossplane"})] if {
	input.holds_cluster
	"crossplane" in pointed_to(answers)
} else := []
