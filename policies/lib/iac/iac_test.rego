package lib.iac_test

import data.lib.iac

queue := {"common": {"tags": {"owner": null}, "policy": null, "fifo_queue": false, "rule": [{"port": 1}]}}

test_unset[keys] if {
	some keys in ["name", "tags.team", "redrive.count"]
	iac.is_unset(queue, split(keys, "."))
}

test_set_or_unknown[keys] if {
	some keys in ["fifo_queue", "tags.owner", "policy", "policy.version"]
	not iac.is_unset(queue, split(keys, "."))
}

test_index if {
	not iac.is_unset(queue, ["rule", 0, "port"])
	iac.is_unset(queue, ["rule", 1, "port"])
}
