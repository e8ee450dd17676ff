// Package probe learns which fields force a replacement, which no schema says, by asking the real
// provider to plan changes to a made-up state. It needs no credentials and reaches no cloud.
package probe

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/iac-advisor/iac-advisor/internal/tfplugin"
)

// A Provider is a running provider, configured for a made-up account.
type Provider struct {
	name, binary string
	schema       *tfjson.ProviderSchema
	home         string
	cloud        *httptest.Server
	plugin       *tfplugin.Plugin
}

// Start runs the binary of the provider with a short name, such as "aws".
func Start(ctx context.Context, name, binary string, schema *tfjson.ProviderSchema) (*Provider, error) {
	home, err := os.MkdirTemp("", "probe")
	if err != nil {
		return nil, err
	}
	p := &Provider{name: name, binary: binary, schema: schema, home: home, cloud: httptest.NewServer(http.HandlerFunc(mockCloud))}
	if err := p.restart(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close stops the provider.
func (p *Provider) Close() {
	if p.plugin != nil {
		p.plugin.Close()
	}
	p.cloud.Close()
	_ = os.RemoveAll(p.home)
}

// mockCloud is the provider's proxy and endpoint. It has nothing but the token without which azurerm does not start.
func mockCloud(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/token" {
		http.Error(w, `{"__type":"ResourceNotFoundException"}`, http.StatusBadRequest)
		return
	}
	claims := fmt.Appendf(nil, `{"oid":%[1]q,"tid":%[1]q,"appid":%[1]q}`, nilUUID)
	_, _ = fmt.Fprintf(w, `{"access_token":"e30.%s.e30","expires_in":"86400","token_type":"Bearer"}`, base64.RawURLEncoding.EncodeToString(claims))
}

func (p *Provider) settings() settings {
	text := cty.StringVal
	return map[string]settings{
		"aws": {
			"region": text("us-east-1"), "access_key": text("made-up"), "secret_key": text("made-up"),
			"skip_credentials_validation": cty.True, "skip_requesting_account_id": cty.True,
			"skip_metadata_api_check": text("true"), "max_retries": cty.NumberIntVal(1),
		},
		"google": {
			"project": text("made-up"), "region": text("us-east1"), "zone": text("us-east1-b"), "access_token": text("made-up"),
		},
		"azurerm": {
			"subscription_id": text(nilUUID), "tenant_id": text(nilUUID), "resource_provider_registrations": text("none"),
			"use_cli": cty.False, "use_msi": cty.True, "msi_endpoint": text(p.cloud.URL + "/token"),
			"features.resource_group.prevent_deletion_if_contains_resources": cty.True,
		},
	}[p.name]
}

func (p *Provider) restart(ctx context.Context) error {
	if p.plugin != nil {
		p.plugin.Close()
	}
	command := exec.CommandContext(ctx, p.binary)
	command.Env = []string{
		"HOME=" + p.home, "TMPDIR=" + p.home, "HTTP_PROXY=" + p.cloud.URL, "HTTPS_PROXY=" + p.cloud.URL,
		"AWS_ENDPOINT_URL=" + p.cloud.URL, "AWS_EC2_METADATA_DISABLED=true",
		"ARM_PROVIDER_ENHANCED_VALIDATION=false", "GOGC=400",
	}
	var err error
	p.plugin, err = tfplugin.Start(command)
	if err != nil {
		return err
	}
	block := p.schema.ConfigSchema.Block
	if err := p.plugin.Configure(ctx, typeOf(block), configure(block, "", p.settings())); err != nil {
		return fmt.Errorf("configuring %s: %w", p.name, err)
	}
	return nil
}

// A plan is the provider's answer to one change.
type plan struct {
	state cty.Value
	// replaces are the fields that force a replacement.
	replaces []string
	legacy   bool
}

func (p *Provider) plan(ctx context.Context, resourceType string, prior, proposed, config cty.Value) (plan, error) {
	planned, err := p.plugin.Plan(ctx, resourceType, config.Type(), prior, proposed, config)
	// Made-up values make some providers panic.
	if tfplugin.Crashed(err) {
		if err := p.restart(ctx); err != nil {
			return plan{}, err
		}
	}
	if err != nil {
		return plan{}, err
	}
	result := plan{state: planned.State, legacy: planned.Legacy}
	for _, path := range planned.Replaces {
		result.replaces = append(result.replaces, strings.Join(path, "."))
	}
	return result, nil
}
