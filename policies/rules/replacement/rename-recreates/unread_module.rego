package rules.replacement["rename-recreates"]

import data.lib.iac
import data.lib.pairs

findings contains finding if {
	some call in input.facts.renamed_module
	finding := {
		"ref": call.ref,
		"severity": _module_severity(call),
		"message": $"all that {call.former} ({call.source}) made will be deleted, and created again in {call.address}",
		"fix": concat("\n", [$"add to {_holder(call)}:", _moved_block(call.from, call.to)]),
		"edits": [{"op": "move", "from": call.from, "to": call.to} | not _has_twin(call)],
	}
}

# Calls of one source that look alike were paired by their order.
_has_twin(call) if count(_targets[_looks(call)]) > 1

_targets := pairs.grouped({[_looks(call), call.to] | some call in input.facts.renamed_module})

_looks(call) := [call.source, iac.declarations.module[call.address].inputs]

# The module was not read, so only its names can say that it holds data.
_module_severity(call) := "error" if {
	some word in regex.split(`[^a-z0-9]+`, lower($"{call.source} {call.former} {call.address}"))
	word in _data_words
} else := "warning"

_data_words := {
	"aurora", "backup", "bigquery", "bigtable", "bucket", "buckets", "cloudsql", "cosmosdb", "database",
	"databases", "db", "disk", "documentdb", "dynamodb", "ebs", "ecr", "efs", "elasticache", "elasticsearch",
	"filestore", "firestore", "fsx", "gcs", "kafka", "keyvault", "kms", "mariadb", "memorydb", "memorystore",
	"mongodb", "msk", "mssql", "mysql", "neptune", "opensearch", "postgres", "postgresql", "rds", "redis",
	"redshift", "s3", "secrets", "spanner", "sql", "sqs", "storage", "storageaccount", "vault", "volume",
}
