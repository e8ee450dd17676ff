package modules

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
)

// tokenFor finds a registry's token where OpenTofu and Terraform look for it.
func tokenFor(host string) string {
	for _, setting := range os.Environ() {
		name, token, _ := strings.Cut(setting, "=")
		if encoded, found := strings.CutPrefix(name, "TF_TOKEN_"); found {
			if sameHost(strings.NewReplacer("__", "-", "_", ".").Replace(encoded), host) {
				return token
			}
		}
	}
	for _, file := range credentialFiles() {
		if content, err := os.ReadFile(file); err == nil {
			if token := tokenIn(file, content, host); token != "" {
				return token
			}
		}
	}
	return ""
}

// sameHost reports whether a host as a user wrote it, in any case or as Punycode, is a source's host.
func sameHost(written, host string) bool {
	normal, err := svchost.ForComparison(svchost.ForDisplay(written))
	return err == nil && normal.String() == host
}

func credentialFiles() []string {
	home, _ := os.UserHomeDir()
	settings, _ := os.UserConfigDir()
	files := []string{os.Getenv("TF_CLI_CONFIG_FILE")}
	if home != "" {
		files = append(files, filepath.Join(home, ".tofurc"), filepath.Join(home, ".terraformrc"),
			filepath.Join(home, ".terraform.d", "credentials.tfrc.json"))
	}
	if settings != "" {
		files = append(files, filepath.Join(settings, "opentofu", "tofurc"), filepath.Join(settings, "tofu.rc"),
			filepath.Join(settings, "terraform.rc"), filepath.Join(settings, "opentofu", "credentials.tfrc.json"),
			filepath.Join(settings, "terraform.d", "credentials.tfrc.json"))
	}
	return files
}

func tokenIn(file string, content []byte, host string) string {
	if strings.HasSuffix(file, ".json") {
		var stored struct {
			Credentials map[string]struct{ Token string }
		}
		if json.Unmarshal(content, &stored) != nil {
			return ""
		}
		return stored.Credentials[host].Token
	}
	body, err := config.ParseOutside(file, content)
	if err != nil {
		return ""
	}
	for _, block := range body.Blocks {
		if token := block.Body.Attributes["token"]; block.Type == "credentials" && len(block.Labels) == 1 && sameHost(block.Labels[0], host) && token != nil {
			return config.Constant(token.Expr)
		}
	}
	return ""
}
