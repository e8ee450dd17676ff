package process

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
)

// systemFolders are what containers and service accounts have for a home. No program runs without them.
var systemFolders = []string{"/", "/bin", "/dev", "/etc", "/proc", "/run", "/sbin", "/usr", "/usr/bin", "/usr/sbin", "/var"}

// credentialVariables name files, folders and sockets with logins, which are often outside the home
// folder. A CI step may even write one into the checkout.
var credentialVariables = []string{
	"ARM_CLIENT_CERTIFICATE_PATH", "ARM_CLIENT_SECRET_FILE_PATH", "ARM_OIDC_TOKEN_FILE_PATH", "AWS_CONFIG_FILE",
	"AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
	"AZURE_CLIENT_CERTIFICATE_PATH", "AZURE_CONFIG_DIR", "AZURE_FEDERATED_TOKEN_FILE", "CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE",
	"CLOUDSDK_CONFIG", "DOCKER_CONFIG", "GH_CONFIG_DIR", "GNUPGHOME", "GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CREDENTIALS",
	"GOOGLE_GHA_CREDS_PATH", "KUBECONFIG", "KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS", "NETRC", "NPM_CONFIG_USERCONFIG",
	"PULUMI_CONFIG_PASSPHRASE_FILE", "SOPS_AGE_KEY_FILE", "SSH_AUTH_SOCK",
}

// loginFiles are hidden even where the home folder is not, as when it is the repository.
var loginFiles = []string{
	".aws", ".azure", ".config/gcloud", ".config/gh", ".docker", ".git-credentials", ".gnupg", ".kube", ".netrc",
	".npmrc", ".pulumi/credentials.json", ".pypirc", ".ssh", ".terraform.d/credentials.tfrc.json", ".vault-token",
}

// homes has the account's home too, which a program can look up whatever HOME says.
func homes() []string {
	dirs := []string{os.Getenv("HOME")}
	if account, err := user.Current(); err == nil {
		dirs = append(dirs, account.HomeDir)
	}
	return resolved(dirs)
}

// privateFolders are the folders that a confined program finds empty.
func privateFolders() []string {
	dirs := append(homes(), resolved([]string{os.Getenv("XDG_CONFIG_HOME"), os.Getenv("XDG_RUNTIME_DIR")})...)
	return slices.DeleteFunc(dirs, func(dir string) bool { return slices.Contains(systemFolders, dir) })
}

// credentialPaths lists the places of logins, and the sockets that hand them out. The tools' own
// settings may hold a registry's token, but also tell an installer where providers come from.
func credentialPaths(withSettings bool) []string {
	files := loginFiles
	variables := credentialVariables
	if withSettings {
		files = slices.Concat(files, []string{".terraformrc", ".tofurc"})
		variables = slices.Concat(variables, []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"})
	}
	paths := []string{"/run/docker.sock", "/run/secrets"}
	for _, name := range variables {
		paths = append(paths, filepath.SplitList(os.Getenv(name))...)
	}
	for _, home := range homes() {
		for _, name := range files {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	return resolved(paths)
}

// resolved returns those of the paths that exist, absolute and without links.
func resolved(paths []string) []string {
	var found []string
	for _, path := range paths {
		if target, _ := follow(path); target != "" && !slices.Contains(found, target) {
			found = append(found, target)
		}
	}
	return found
}
