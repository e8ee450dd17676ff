package tofu

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/engine"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/config"
	"github.com/iac-advisor/iac-advisor/engine/internal/hcl/modules"
	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/process"
	"github.com/iac-advisor/iac-advisor/internal/source"
)

// copyOf keeps the name of the repository's folder, which basename(path.cwd) may show.
func (s *session) copyOf(name string) string {
	return filepath.Join(s.top, "copy", filepath.Base(s.tree.Installed.Root), filepath.FromSlash(name))
}

// prepare copies what the root module reads, and makes the copy plan offline.
func (s *session) prepare(request engine.Request, evaluated *model.Graph) error {
	project, read := request.Project, request.Reads.Names()
	s.dir = s.copyOf(project.Path)
	names := slices.Concat(project.Files, read, s.tree.Under(project.Path), s.filesUnder(path.Join(project.Path, modules.InstallDir)))
	for _, dir := range read {
		names = append(names, s.tree.Under(dir)...)
	}
	state := path.Join(project.Path, "terraform.tfstate")
	names = append(names, state, path.Join(project.Path, lockFile))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		// What cannot be read is left out, and the tool says so if it needs it. A state it would take for empty.
		switch content, err := s.tree.Read(name); {
		case err == nil:
			if err := s.write(name, content); err != nil {
				return err
			}
		case name == state && !errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s cannot be copied: %w; give the tool's own plan with --plan", name, err)
		}
	}
	override, added := offlineSettings(s.root, evaluated)
	if err := s.write(path.Join(project.Path, "zz_iac_advisor.tf"), []byte(added)); err != nil {
		return err
	}
	return s.write(path.Join(project.Path, "zz_iac_advisor_override.tf"), []byte(override))
}

// filesUnder lists all files in a folder, those that git ignores too.
func (s *session) filesUnder(dir string) []string {
	entries, _ := s.tree.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); entry.IsDir() {
			names = append(names, s.filesUnder(name)...)
		} else {
			names = append(names, name)
		}
	}
	return names
}

func (s *session) write(name string, content []byte) error {
	mode := fs.FileMode(0o600)
	if info, err := s.tree.Stat(name); err == nil {
		mode |= info.Mode().Perm()
	}
	if config.IsConfigFile(name) {
		content = source.Decode(content)
	}
	if err := os.MkdirAll(filepath.Dir(s.copyOf(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.copyOf(name), content, mode)
}

const offlineAWS = `  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  max_retries                 = 1
  profile                     = null
  allowed_account_ids         = null
  dynamic "assume_role" {
    for_each = []
    content {}
  }
`

// offlineSettings returns an override file and a plain one. They replace a remote backend with a
// local one, and stop the AWS provider from asking who its caller is.
func offlineSettings(root *config.Module, evaluated *model.Graph) (override, added string) {
	if backend := root.Backend; backend != nil && !slices.Equal(backend.Labels, []string{"local"}) {
		override = "terraform {\n  backend \"local\" {}\n}\n"
	}
	for _, key := range root.Providers.Names {
		switch name, alias, aliased := strings.Cut(key, "."); {
		case name != "aws":
		case aliased:
			override += fmt.Sprintf("provider \"aws\" {\n  alias = %s\n%s}\n", config.QuoteKey(alias), offlineAWS)
		default:
			override += "provider \"aws\" {\n" + offlineAWS + "}\n"
		}
	}
	if root.Providers.Get("aws") == nil && slices.ContainsFunc(evaluated.Resources, func(r *model.Resource) bool { return r.Provider.Name == "aws" }) {
		added = "provider \"aws\" {\n" + offlineAWS + "}\n"
	}
	return override, added
}

// standInCredentials let providers start, and open nothing. Those that --env passes on win.
func (s *session) standInCredentials() []string {
	return slices.DeleteFunc([]string{
		"HOME=" + s.top, "AWS_ACCESS_KEY_ID=offline", "AWS_SECRET_ACCESS_KEY=offline", "AWS_REGION=us-east-1",
		"GOOGLE_OAUTH_ACCESS_TOKEN=offline", "GOOGLE_PROJECT=offline",
	}, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(s.options.PassEnv, name)
	})
}

// offlineProxy makes a provider's requests fail at once: nothing can listen on port 0. Google's
// provider takes a failed name lookup for a passing fault, and retries it for five minutes.
func (s *session) offlineProxy() []string {
	if s.options.AllowNetwork {
		return nil
	}
	return []string{"HTTPS_PROXY=http://127.0.0.1:0"}
}

// sandbox shows the tool its copy, the files of --var-file, and the providers that init has linked
// from a plugin cache or a mirror.
func (s *session) sandbox() *process.Sandbox {
	sandbox := s.options.Sandbox(s.tree.Installed.Root)
	sandbox.Write = []string{s.top}
	sandbox.Read = append(sandbox.Read, s.options.VarFiles...)
	// The levels are the registry, the namespace, the type, the version and the platform.
	programs, _ := fs.Glob(os.DirFS(s.dir), ".terraform/providers/*/*/*/*/*/terraform-provider-*")
	for _, program := range programs {
		// The repository may have committed a link of that name, to a file of any kind.
		path := filepath.Join(s.dir, program)
		if _, err := exec.LookPath(path); err == nil {
			sandbox.Read = append(sandbox.Read, path)
		}
		// The tool compares the whole package with the lock file.
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			sandbox.Read = append(sandbox.Read, filepath.Dir(path))
		}
	}
	return sandbox
}
