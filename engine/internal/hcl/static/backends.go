package static

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// backendMembers has the arguments and blocks of the common backends, in either tool.
var backendMembers = map[string]string{
	"local":  "path workspace_dir",
	"remote": "hostname organization token workspaces",
	"cloud":  "hostname organization token workspaces",
	"s3": `access_key acl allowed_account_ids assume_role assume_role_duration_seconds assume_role_policy
		assume_role_policy_arns assume_role_tags assume_role_transitive_tag_keys assume_role_with_web_identity bucket
		custom_ca_bundle dynamodb_endpoint dynamodb_table ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode
		encrypt endpoint endpoints external_id forbidden_account_ids force_path_style http_proxy https_proxy iam_endpoint
		insecure key kms_key_id lock_table lock_tags max_retries no_proxy profile region retry_mode role_arn secret_key session_name
		shared_config_files shared_credentials_file shared_credentials_files skip_credentials_validation
		skip_metadata_api_check skip_region_validation skip_requesting_account_id skip_s3_checksum sse_customer_key
		state_tags sts_endpoint sts_region token use_dualstack_endpoint use_fips_endpoint use_lockfile use_path_style
		workspace_key_prefix`,
	"gcs": `access_token bucket credentials encryption_key impersonate_service_account impersonate_service_account_delegates
		kms_encryption_key prefix storage_custom_endpoint universe_domain`,
	"azurerm": `access_key ado_pipeline_service_connection_id ado_service_connection_id client_certificate
		client_certificate_password client_certificate_path client_id client_id_file_path client_secret
		client_secret_file_path container_name customer_provided_key encryption_scope endpoint environment key
		lookup_blob_endpoint metadata_host msi_endpoint oidc_request_token oidc_request_url oidc_token oidc_token_file_path
		resource_group_name sas_token snapshot storage_account_name subscription_id tenant_id timeout_seconds
		use_aks_workload_identity use_azuread_auth use_cli use_msi use_oidc`,
	"http": `address client_ca_certificate_pem client_certificate_pem client_private_key_pem headers lock_address lock_method
		password retry_max retry_wait_max retry_wait_min skip_cert_verification unlock_address unlock_method update_method username`,
	"pg":     "conn_str index_name schema_name skip_index_creation skip_schema_creation skip_table_creation table_name",
	"consul": "access_token address ca_file cert_file datacenter gzip http_auth key_file lock path scheme",
}

// checkBackendMembers is sure only of a misspelling, since the releases of both tools keep adding to their backends.
func (a *analysis) checkBackendMembers(block *config.Block) {
	name := a.module.BackendType()
	members := strings.Fields(backendMembers[name])
	if len(members) == 0 {
		return
	}
	check := func(noun, member string, at hcl.Range) {
		if slices.Contains(members, member) {
			return
		}
		f := a.report(at, member, "the %s backend takes no %s %q", name, noun, member).fix("remove it")
		a.suggest(f, member, at, members)
		if name != "local" && !suggest.Misspelt(member, f.Nearest) {
			f.unsure = "another release may take it"
		}
	}
	for _, argument := range block.Attributes {
		check("argument", argument.Name, argument.NameRange)
	}
	for _, nested := range block.Blocks {
		check("block", nested.Type, nested.TypeRange())
	}
}
