package rules.secrets["unmarked-secret_test"]

import data.rules.secrets["unmarked-secret"] as rule

_pulumi_secret := {"path": "tags.login", "evidence": "mark", "marked": false, "literal": false, "source": "config key"}

_pulumi_resource(ref, mode, secret) := {
	"ref": ref,
	"address": $"urn:{ref}",
	"type": "aws:sqs/queue:Queue",
	"name": ref,
	"mode": mode,
	"secrets": [object.union(_pulumi_secret, secret)],
}

_pulumi_findings(resources) := found if {
	found := rule.findings with input as {"project": {"tool": "pulumi", "language": "python"}, "resources": resources}
}

test_pulumi_config_read_without_its_mark if {
	some finding in _pulumi_findings([_pulumi_resource("r0", "managed", {})])
	finding.severity == "error"
	contains(finding.fix, "require_secret")
}

test_pulumi_name_alone_is_a_warning if {
	some finding in _pulumi_findings([_pulumi_resource("r0", "managed", {"evidence": "name"})])
	finding.severity == "warning"
}

test_pulumi_quiet_on_marked_values_and_literals if {
	every secret in [{"marked": true}, {"literal": true}] {
		count(_pulumi_findings([_pulumi_resource("r0", "managed", secret)])) == 0
	}
}

test_pulumi_blames_the_resource_and_not_its_component if {
	found := _pulumi_findings([_pulumi_resource("r0", "component", {}), _pulumi_resource("r1", "managed", {})])
	{finding.ref | some finding in found} == {"r1"}
}
