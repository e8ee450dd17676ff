package team.no_public_ingress_test

import data.team.no_public_ingress

opened(type, common) := {regex.replace(finding.message, `r opens | to every address`, "") | some finding in found} if {
	resource := {"ref": "r", "address": "r", "mode": "managed", "type": type, "opentofu_type": type, "common": common}
	found := no_public_ingress.findings with input.resources as [resource]
		with data.settings.public_ports as [443]
}

group(changes) := opened("aws_security_group", {"ingress": [object.union(ssh, changes)]}) if {
	ssh := {"protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["10.0.0.0/8", "0.0.0.0/0"]}
}

test_ssh if group({}) == {"port 22"}

test_public_port if group({"from_port": 443, "to_port": 443}) == set()

test_range_around_a_public_port if group({"to_port": 443}) == {"port 22-443"}

test_every_protocol if group({"protocol": "-1", "from_port": 0, "to_port": 0}) == {"every port"}

test_ping if group({"protocol": "icmp", "from_port": -1, "to_port": -1}) == set()

test_private if group({"cidr_blocks": ["10.0.0.0/8"]}) == set()

test_ipv6 if group({"cidr_blocks": [], "ipv6_cidr_blocks": ["::/0"]}) == {"port 22"}

test_unknown[field] if {
	some field in ["protocol", "from_port", "to_port", "cidr_blocks"]
	group({field: null}) == set()
}

test_separate_rules if {
	open := {"protocol": "-1", "cidr_blocks": ["0.0.0.0/0"]}
	opened("aws_security_group_rule", object.union(open, {"type": "ingress"})) == {"every port"}
	opened("aws_security_group_rule", object.union(open, {"type": "egress"})) == set()
	opened("aws_vpc_security_group_ingress_rule", {"ip_protocol": "-1", "cidr_ipv4": "0.0.0.0/0"}) == {"every port"}
}

firewall(changes) := opened("google_compute_firewall", object.union({"source_ranges": ["0.0.0.0/0"]}, changes))

test_google if {
	firewall({"allow": [{"protocol": "tcp", "ports": ["22", "443", null]}]}) == {"port 22"}
	firewall({"allow": [{"protocol": "tcp"}]}) == {"every port"}
	firewall({"allow": [{"protocol": "tcp", "ports": null}]}) == set()
	firewall({"allow": [{"protocol": "tcp"}], "direction": "EGRESS"}) == set()
	firewall({"deny": [{"protocol": "tcp"}]}) == set()
}

test_azure if {
	rule := {
		"direction": "Inbound", "access": "Allow", "protocol": "Tcp", "source_address_prefix": "Internet",
		"destination_port_range": "", "destination_port_ranges": ["443", "3389"],
	}
	opened("azurerm_network_security_rule", rule) == {"port 3389"}
	opened("azurerm_network_security_rule", object.union(rule, {"access": "Deny"})) == set()
	opened("azurerm_network_security_group", {"security_rule": [rule]}) == {"port 3389"}
	opened("azure-native:network:NetworkSecurityGroup", {"security_rules": [rule]}) == {"port 3389"}
}
