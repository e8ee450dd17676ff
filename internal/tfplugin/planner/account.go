package planner

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
)

// NilUUID is the made-up Azure subscription and tenant.
const NilUUID = "00000000-0000-0000-0000-000000000000"

// The made-up account's settings that providers use as defaults.
const (
	MadeUp       = "made-up"
	GoogleRegion = "us-east1"
	GoogleZone   = "us-east1-b"
)

// account returns the provider's own block. Settings that its version lacks are left out later.
func (p *Provider) account() map[string]any {
	block := p.Schema.ConfigSchema.Block
	account := map[string]any{}
	switch p.options.Name {
	case "aws":
		account = map[string]any{
			"region": "us-east-1", "access_key": MadeUp, "secret_key": MadeUp, "max_retries": 1,
			"skip_credentials_validation": true, "skip_requesting_account_id": true, "skip_metadata_api_check": true, "skip_get_ec2_platforms": true,
		}
	case "google", "google-beta":
		account = map[string]any{"project": MadeUp, "region": GoogleRegion, "zone": GoogleZone, "access_token": MadeUp}
	case "azurerm", "azuread":
		account = map[string]any{"subscription_id": NilUUID, "tenant_id": NilUUID, "use_cli": true, "use_msi": false, "features": map[string]any{}}
		if block.Attributes["resource_provider_registrations"] != nil {
			account["resource_provider_registrations"] = "none"
		} else {
			account["skip_provider_registration"] = true
		}
	case "vault":
		account = map[string]any{"address": p.cloud.URL, "token": MadeUp, "skip_child_token": true, "skip_get_vault_version": true, "max_retries": 0}
	}
	for name, attribute := range block.Attributes {
		if attribute.Required && account[name] == nil {
			account[name] = Hidden{}
		}
	}
	return account
}

func (p *Provider) environment() []string {
	return []string{
		"HTTP_PROXY=" + p.cloud.URL, "HTTPS_PROXY=" + p.cloud.URL, "AWS_ENDPOINT_URL=" + p.cloud.URL,
		// With it, azurerm asks the cloud for its locations.
		"ARM_PROVIDER_ENHANCED_VALIDATION=false",
		"PATH=" + p.Home,
	}
}

// azureCLI gives the token without which Azure's providers do not start. A mock server would be out
// of a sandbox's reach.
const azureCLI = `#!/bin/sh
account='{"id":"%[1]s","tenantId":"%[1]s","isDefault":true,"environmentName":"AzureCloud","user":{"name":"made-up","type":"user"}}'
case "$*" in
version*) echo '{"azure-cli":"2.70.0"}' ;;
*get-access-token*) echo '{"accessToken":"e30.%[2]s.e30","expiresOn":"2200-01-01 00:00:00.000000","tenant":"%[1]s","tokenType":"Bearer"}' ;;
*list*) echo "[$account]" ;;
*) echo "$account" ;;
esac
`

func writeAzureCLI(dir string) error {
	claims := fmt.Appendf(nil, `{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, NilUUID)
	return os.WriteFile(filepath.Join(dir, "az"), fmt.Appendf(nil, azureCLI, NilUUID, base64.RawURLEncoding.EncodeToString(claims)), 0o700)
}
