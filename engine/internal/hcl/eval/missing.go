package eval

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/suggest"
)

// A missingFile is a file or a folder that the configuration names and the tree lacks.
type missingFile struct {
	tree *source.Tree
	name string
}

func (m *missingFile) Error() string { return fmt.Sprintf("%s does not exist", m.name) }
func (m *missingFile) Unwrap() error { return fs.ErrNotExist }

// nearest returns the name that was probably meant, or "".
func (m *missingFile) nearest() string {
	dir, base := path.Split(m.name)
	entries, err := m.tree.ReadDir(path.Clean(dir))
	if err != nil && dir != "" {
		if parent := (&missingFile{m.tree, path.Clean(dir)}).nearest(); parent != "" && m.exists(path.Join(parent, base)) {
			return path.Join(parent, base)
		}
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if near := suggest.Nearest(base, names); suggest.Misspelt(base, near) {
		return dir + near
	}
	return ""
}

func (m *missingFile) exists(name string) bool {
	_, err := m.tree.Stat(name)
	return err == nil
}

var (
	// Files with these endings are built, or are keys, so a repository seldom holds them.
	suppliedEndings = []string{".zip", ".jar", ".war", ".gz", ".tgz", ".tar", ".pem", ".key", ".pub", ".crt", ".cer", ".p12", ".pfx", ".env", ".gpg", ".asc"}
	suppliedFolders = []string{"build", "dist", "target", "out", "bin", "generated", "tmp", "vendor", "secrets", "keys", "certs", ".ssh", ".kube"}
	suppliedWords   = []string{"secret", "credential", "token", "password", "key", "kubeconfig", "id_rsa", "id_ed25519", "account"}
)

// mayBeSupplied reports whether something may make the file before the real tool runs: a build,
// another checkout, or a person who keeps it out of git.
func (m *missingFile) mayBeSupplied() bool {
	if m.tree.MayBeUntracked(m.name) {
		return true
	}
	if m.nearest() != "" {
		return false
	}
	base := strings.ToLower(path.Base(m.name))
	return slices.Contains(suppliedEndings, path.Ext(base)) ||
		slices.ContainsFunc(suppliedWords, func(word string) bool { return strings.Contains(base, word) }) ||
		slices.ContainsFunc(strings.Split(path.Dir(m.name), "/"), func(dir string) bool { return slices.Contains(suppliedFolders, dir) }) ||
		m.isWrittenByScript()
}

var scriptEndings = []string{"", ".sh", ".bash", ".ps1", ".yml", ".yaml", ".mk", ".groovy"}

// writesFile starts a command, a redirection or a pipeline's setting that names a file to copy or to write.
const writesFile = `(?i)(?:\b(?:cp|mv|ln|rsync|tee|curl|wget|copy-item|out-file|set-content) .*|(?:>|\b(?:contents|dest|destination):| --?o(?:ut(?:put)?)?[ =]) *\S*)`

func (m *missingFile) isWrittenByScript() bool {
	base := path.Base(m.name)
	// A folder's name is too common a word.
	if path.Ext(base) == "" {
		return false
	}
	return slices.ContainsFunc(m.tree.Files(), func(name string) bool {
		if !slices.Contains(scriptEndings, path.Ext(name)) {
			return false
		}
		text, _ := m.tree.Text(name)
		if !bytes.Contains(text, []byte(base)) {
			return false
		}
		writes, _ := regexp.Match(writesFile+`\b`+regexp.QuoteMeta(strings.TrimPrefix(base, "."))+`(?:[^\w.]|$)`, text)
		return writes
	})
}

// pathArgument narrows an expression to the first argument of its call at a place, if it has one there.
func pathArgument(expression hclsyntax.Expression, at hcl.Range) hclsyntax.Expression {
	found, inLoop := expression, false
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.ForExpr:
			inLoop = inLoop || node.Range().Overlaps(at)
		case *hclsyntax.FunctionCallExpr:
			// In a loop the path may come from the loop's own variables.
			if node.Range() == at && len(node.Args) > 0 && !inLoop {
				found = node.Args[0]
			}
		}
		return nil
	})
	return found
}
