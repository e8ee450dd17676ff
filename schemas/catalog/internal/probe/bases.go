package probe

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin/planner"
)

// pairs give fields their first and second value, in place of the samples.
type pairs map[string][2]cty.Value

func (p pairs) settings() settings {
	set := settings{}
	for field, pair := range p {
		set[field] = pair[first]
	}
	return set
}

func texts(one, two string) [2]cty.Value { return [2]cty.Value{cty.StringVal(one), cty.StringVal(two)} }

func numbers(one, two int64) [2]cty.Value {
	return [2]cty.Value{cty.NumberIntVal(one), cty.NumberIntVal(two)}
}

// base returns what a type needs to have set before its provider plans it at all.
func base(resourceType string) pairs {
	const group = "/subscriptions/" + planner.NilUUID + "/resourceGroups/one/providers/"
	words := texts("one", "two")
	// A provider cannot ask its cloud about a value that is not known yet.
	later := cty.UnknownVal(cty.String)
	switch resourceType {
	case "aws_dynamodb_table":
		return pairs{"hash_key": words, "attribute.name": words, "attribute.type": texts("S", "N"), "billing_mode": texts("PAY_PER_REQUEST", "PROVISIONED")}
	case "aws_ecs_capacity_provider":
		return pairs{"auto_scaling_group_provider.auto_scaling_group_arn": words}
	case "aws_kinesis_firehose_delivery_stream":
		return pairs{"destination": texts("extended_s3", "splunk"), "extended_s3_configuration.prefix": words}
	case "aws_kinesis_stream":
		return pairs{"shard_count": numbers(1, 2)}
	case "aws_lambda_function":
		return pairs{"handler": words, "runtime": words, "package_type": texts("Zip", "Image")}
	case "aws_lb_target_group", "aws_alb_target_group":
		return pairs{"port": numbers(80, 81), "protocol": texts("HTTP", "HTTPS"), "vpc_id": words, "target_type": texts("instance", "ip")}
	case "aws_sfn_state_machine":
		return pairs{"definition": {later, later}}
	case "azurerm_application_gateway":
		return pairs{"sku.capacity": numbers(1, 2)}
	case "azurerm_bastion_host":
		return pairs{"ip_configuration.public_ip_address_id": words}
	case "azurerm_linux_function_app", "azurerm_windows_function_app":
		return pairs{"service_plan_id": {later, cty.StringVal(group + "Microsoft.Web/serverFarms/two")}}
	case "azurerm_private_endpoint":
		return pairs{"private_service_connection.request_message": words}
	case "azurerm_redis_cache":
		return pairs{"sku_name": texts("Standard", "Basic"), "family": texts("C", "P"), "capacity": numbers(1, 2)}
	case "azuread_administrative_unit", "azuread_application", "azuread_group", "azuread_group_without_members":
		// With it, the plan waits for a list of names.
		return pairs{"prevent_duplicate_names": {cty.False, cty.False}}
	case "azurerm_api_management_api":
		return pairs{"display_name": words, "protocols": {cty.SetVal(words[:1]), cty.SetVal(words[1:])}}
	case "azurerm_backup_policy_vm":
		return pairs{"retention_daily.count": numbers(20, 30)}
	case "azurerm_mongo_cluster":
		return pairs{
			"administrator_username": words, "administrator_password": words, "compute_tier": texts("M30", "M40"), "shard_count": numbers(1, 2),
			"storage_size_in_gb": numbers(32, 64), "high_availability_mode": texts("Disabled", "ZoneRedundantPreferred"), "version": texts("7.0", "8.0"),
		}
	case "azurerm_managed_redis":
		return pairs{"default_database.eviction_policy": texts("VolatileLRU", "NoEviction")}
	case "aws_api_gateway_authorizer":
		return pairs{"authorizer_uri": words}
	case "time_sleep":
		return pairs{"create_duration": texts("10s", "20s")}
	case "time_offset":
		return pairs{"offset_days": numbers(1, 2)}
	case "time_rotating":
		return pairs{"rotation_years": numbers(100, 200)}
	case "helm_release":
		return pairs{"chart": texts("./one", "./two"), "version": texts("1.1.0", "2.2.0")}
	case "aws_s3_directory_bucket":
		return pairs{"bucket": texts("one--use1-az4--x-s3", "two--use1-az4--x-s3"), "location.name": texts("use1-az4", "use1-az5")}
	case "azurerm_eventhub_authorization_rule", "azurerm_eventhub_namespace_authorization_rule", "azurerm_relay_hybrid_connection_authorization_rule",
		"azurerm_relay_namespace_authorization_rule", "azurerm_servicebus_namespace_authorization_rule",
		"azurerm_servicebus_queue_authorization_rule", "azurerm_servicebus_topic_authorization_rule":
		return pairs{"listen": {cty.True, cty.False}, "send": {cty.True, cty.True}}
	case "google_bigtable_instance":
		return pairs{"cluster.cluster_id": words, "cluster.zone": texts("us-east1-b", "us-east1-c")}
	case "google_compute_firewall":
		return pairs{"direction": texts("EGRESS", "INGRESS"), "source_tags": {cty.SetVal(words[:1]), cty.SetVal(words[1:])}}
	}
	return nil
}
