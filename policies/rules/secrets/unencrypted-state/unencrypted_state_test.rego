package rules.secrets["unencrypted-state_test"]

import data.rules.secrets["unencrypted-state"] as rule

database := {
	"ref": "db", "address": "db", "mode": "managed", "file": "main.tf", "line": 9, "details": {},
	"secrets": [{"path": "password", "evidence": "schema"}],
}

generator := object.union(database, {"ref": "gen", "line": 1, "secrets": [], "details": {"generates_secret": true}})

root := {"project": {"reusable": false, "language": "opentofu"}, "resources": [database], "declarations": []}

judge(patch) := found if {
	patched := object.union(root, patch)
	found := rule.findings with input as patched
}

encryption(method) := {"kind": "encryption", "name": "encryption", "details": {"state_method": method}}

test_verdicts[name] if {
	some name, row in {
		"local state": [{}, [["db", "warning"]]],
		"the first alone": [{"resources": [database, generator]}, [["gen", "warning"]]],
		"remote state": [{"declarations": [{"kind": "backend", "name": "s3"}]}, [["db", "info"]]],
		"a backend is added": [{"declarations": [{"kind": "added_backend", "name": "."}]}, [["db", "info"]]],
		"only the plan is encrypted": [{"declarations": [encryption("")]}, [["db", "warning"]]],
		"encrypted": [{"declarations": [encryption("aes_gcm")]}, []],
		"reusable": [{"project": {"reusable": true}}, []],
		"write-only": [{"resources": [object.union(database, {"details": {"unstored": ["password"]}})]}, []],
		"a name alone": [{"resources": [object.union(database, {"secrets": [{"path": "a", "evidence": "name"}]})]}, []],
	}
	[[finding.ref, finding.severity] | some finding in judge(row[0])] == row[1]
}

test_terraform_has_no_encryption_block if {
	some finding in judge({"project": {"language": "terraform"}})
	not contains(finding.fix, "encryption block")
}
