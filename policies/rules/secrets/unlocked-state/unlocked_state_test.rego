package rules.secrets["unlocked-state_test"]

import data.rules.secrets["unlocked-state"] as rule

backend := {"ref": "b", "kind": "backend", "name": "s3", "inputs": {"bucket": "states", "key": "app"}, "unknown": []}

test_backends[name] if {
	some name, row in {
		"no lock": [{}, 1],
		"lock file switched off": [{"inputs": {"use_lockfile": false}}, 1],
		"lock file": [{"inputs": {"use_lockfile": true}}, 0],
		"table": [{"inputs": {"dynamodb_table": "locks"}}, 0],
		"unknown table": [{"inputs": {"dynamodb_table": null}, "unknown": [{"path": "dynamodb_table"}]}, 0],
		"partial": [{"inputs": {"bucket": ""}}, 0],
		"another backend": [{"name": "gcs"}, 0],
	}
	declaration := object.union(backend, row[0])
	found := rule.findings with input as {"declarations": [declaration]}
	count(found) == row[1]
}

test_a_lock_that_is_switched_off_is_info if {
	declaration := object.union(backend, {"inputs": {"use_lockfile": false}})
	some finding in rule.findings with input as {"declarations": [declaration]}
	finding.severity == "info"
}
