package decision

# METADATA
# title: The recommendation for one group, with the rows behind it
# entrypoint: true
result := object.union(given, {
	"leaning": sort(tools_for(object.union(input.evidence, input.answers))),
	"keep": keep,
	"signals": array.concat([entry(row) | some row in signals], fallback),
	"ruled_out": [entry(row) | some row in obstacles(input.answers)],
	"conflicts": conflicts,
	"caveats": array.concat(language_caveats, provider_caveats),
	"cut": cut,
	"missing": missing,
	"leads": leads,
	"would_change": would_change,
	"pulumi_language": pulumi_language,
})

signals := array.concat(applying(pointers, input.answers), staying(input.answers))

default keep := false

keep if {
	given.tools != []
	given.tools == sort(input.current)
}

# The last row of the table, which applies when no other points to a tool that is allowed.
default fallback := []

fallback := [fallback_entry(tool) | some tool in given.tools] if pointed_to(input.answers) == set()

fallback_entry(tool) := {
	"id": "keep-current",
	"tool": tool,
	"reason": "no signal points to another tool that is allowed, so a move would cost time and gain nothing",
	"facts": array.concat(["current"], sort(object.keys(input.answers))),
} if {
	tool in kept(input.answers)
} else := {
	"id": "nowhere-to-move",
	"tool": tool,
	"reason": "it stays where it is until a tool that is allowed can manage its resources",
	"facts": ["counterparts", "current"],
} if {
	tool in current
} else := {
	"id": "default-opentofu",
	"tool": tool,
	"reason": "OpenTofu is the default where no tool can be kept, since it needs no more than a plan and an apply",
	"facts": array.concat(["current"], sort(object.keys(input.answers))),
}

conflicts := [conflict |
	some row in applying(pointers, input.answers)
	lifts := [obstacle.lift |
		some obstacle in obstacles(input.answers)
		obstacle.tool == row.tool
	]
	lifts != []
	conflict := object.union(entry(row), {"part": row.part, "change": concat(", and ", lifts), "meanwhile": row.meanwhile})
]

cut := [{"tool": tool, "part": part_of(tool)} |
	given.recommendation == "split"
	some tool in given.tools
]

part_of(tool) := concat(", and ", parts) if {
	parts := [row.part |
		some row in signals
		row.tool == tool
	]
	parts != []
} else := "what it holds today"

default pulumi_language := ""

pulumi_language := runtimes[0] if {
	runtimes := [pulumi_runtimes[lower(language)] | some language in input.languages]
}

language_caveats := [caveat |
	input.languages != []
	pulumi_language == ""
	caveat := {
		"id": "no-pulumi-language",
		"tool": "pulumi",
		"reason": sprintf(
			"the team knows %s, and a program with logic needs TypeScript, JavaScript, Python, Go, .NET or Java",
			[concat(", ", input.languages)],
		),
		"facts": ["languages"],
	}
]

provider_caveats := [caveat |
	some tool, names in input.unknown_providers
	names != []
	not tool in (excluded(input.answers) | barred)
	caveat := {
		"id": "no-known-provider",
		"tool": tool,
		"reason": sprintf("no provider is known for %s, so look for one first", [concat(", ", names)]),
		"facts": ["providers"],
	}
]
