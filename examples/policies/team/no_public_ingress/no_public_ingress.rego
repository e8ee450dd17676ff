# METADATA
# title: A port is open to every address
# description: A firewall in AWS, Google Cloud or Azure may open only settings.public_ports to the internet.
# custom:
#   severity: error
package team.no_public_ingress

import data.lib.iac

findings contains finding if {
	some resource in iac.managed
	some opening in array.flatten([_aws(resource), _google(resource), _azure(resource)])
	lower(opening.source) in {"0.0.0.0/0", "::/0", "*", "internet", "any"}
	not lower(opening.protocol) in {"icmp", "icmpv6", "1", "58"}
	not opening.ports in {$"{port}" | some port in data.settings.public_ports}
	finding := {
		"ref": resource.ref,
		"path": opening.path,
		"cause": opening.ports,
		"message": $"{iac.label(resource)} opens {_describe(opening.ports)} to every address",
		"fix": "allow only the addresses that need it",
	}
}

_describe("*") := "every port"

_describe(ports) := $"port {ports}" if ports != "*"

# Each of these functions lists a resource's openings, with ports such as "22", "8000-8080" or "*".
# An unknown value is null, on which they fail, so it gives no opening.
_aws(resource) := [{"path": array.concat(at, [field]), "source": source, "protocol": protocol, "ports": ports} |
	some [at, rule] in _aws_rules(resource)
	some field in ["cidr_blocks", "ipv6_cidr_blocks", "cidr_ipv4", "cidr_ipv6"]
	some source in array.flatten([rule[field]])
	protocol := object.get(rule, "protocol", object.get(rule, "ip_protocol", null))
	ports := _aws_ports(protocol, rule)
]

_aws_rules(resource) := [[["ingress", index], rule] | some index, rule in resource.common.ingress] if {
	resource.opentofu_type in {"aws_security_group", "aws_default_security_group"}
}

_aws_rules(resource) := [[[], resource.common]] if resource.opentofu_type == "aws_vpc_security_group_ingress_rule"

_aws_rules(resource) := [[[], resource.common]] if {
	resource.opentofu_type == "aws_security_group_rule"
	resource.common.type == "ingress"
}

_aws_ports(protocol, rule) := "*" if {
	lower(protocol) in {"-1", "all"}
} else := format_int(rule.from_port, 10) if {
	rule.from_port == rule.to_port
} else := concat("-", [format_int(rule.from_port, 10), format_int(rule.to_port, 10)])

_google(resource) := [{"path": ["source_ranges"], "source": source, "protocol": allowed.protocol, "ports": ports} |
	resource.opentofu_type == "google_compute_firewall"
	object.get(resource.common, "direction", "INGRESS") == "INGRESS"
	object.get(resource.common, "disabled", false) == false
	some source in resource.common.source_ranges
	some allowed in resource.common.allow
	some ports in _google_ports(object.get(allowed, "ports", []))
	is_string(ports)
]

_google_ports([]) := ["*"]

_google_ports(ports) := ports if ports != []

_azure(resource) := [{"path": array.concat(at, [field]), "source": source, "protocol": rule.protocol, "ports": ports} |
	some [at, rule] in _azure_rules(resource)
	[lower(rule.direction), lower(rule.access)] == ["inbound", "allow"]
	some field in ["source_address_prefix", "source_address_prefixes"]
	some source in array.flatten([rule[field]])
	some port_field in ["destination_port_range", "destination_port_ranges"]
	some ports in array.flatten([rule[port_field]])
	count(ports) > 0
]

# Pulumi's azure-native wraps no OpenTofu provider, so its types go by their own names.
_azure_rules(resource) := [[[], resource.common]] if resource.opentofu_type == "azurerm_network_security_rule"

_azure_rules(resource) := [[[], resource.common]] if resource.type == "azure-native:network:SecurityRule"

_azure_rules(resource) := [[["security_rule", index], rule] | some index, rule in resource.common.security_rule] if {
	resource.opentofu_type == "azurerm_network_security_group"
}

_azure_rules(resource) := [[["security_rules", index], rule] | some index, rule in resource.common.security_rules] if {
	resource.type == "azure-native:network:NetworkSecurityGroup"
}
