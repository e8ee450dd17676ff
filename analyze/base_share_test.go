package analyze

import (
	"fmt"
	"os/exec"
	"path"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/iac-advisor/iac-advisor/internal/source"
	"github.com/iac-advisor/iac-advisor/internal/source/sourcetest"
)

// everythingIn describes all that can be read under a folder.
func everythingIn(tree *source.Tree, dir string) []string {
	var found []string
	entries, _ := tree.ReadDir(dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		target, _ := tree.Resolve(name)
		content, err := tree.Read(name)
		found = append(found, fmt.Sprintln(name, entry.Type(), tree.Has(name), target, string(content), err))
		found = append(found, everythingIn(tree, name)...)
	}
	return found
}

// changedRepository runs one shell command before the base is committed, and another after.
func changedRepository(t *testing.T, base, change string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the changes are shell commands, and make links")
	}
	root := sourcetest.Tree(t, twoRoots).Root
	script := base + " && git init && git add -A && git -c user.name=test -c user.email=test@example.org commit -m base && " + change
	shell := exec.CommandContext(t.Context(), "sh", "-c", script)
	shell.Dir = root
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return root
}

func TestTheBaseTakesWhatGitIgnoresAndNothingNew(t *testing.T) {
	root := changedRepository(t, "printf '*.tfvars\\nbuild/\\n' > .gitignore",
		"mkdir -p build/deep new && touch build/deep/a app/a.tfvars app/new.tf new/main.tf new/b.tfvars && git rm -r dns && mkdir dns && touch dns/c.tfvars")
	c, err := open(t.Context(), Options{Paths: []string{root}, Base: "HEAD", SkipRules: true})
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	if diff := cmp.Diff([]string{"app/a.tfvars", "build", "dns/c.tfvars", "new/b.tfvars"}, c.baseCopy.ignored); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestABaseThatBorrowsIsTheWholeOne(t *testing.T) {
	const links = "ln -s ../dns/main.tf app/dns.tf && ln -s modules/db db"
	for _, test := range []struct{ base, change string }{
		{"true", "echo '# more' >> modules/db/main.tf"},
		{"true", "mkdir dns/new && touch dns/new/main.tf modules/new.tf && rm -r modules/db"},
		{"true", "mv dns zones && ln -s zones dns"},
		{"true", "rm README.md && mkdir README.md && touch README.md/main.tf"},
		{"echo '*.tfvars' > .gitignore", "touch dns/own.tfvars own.tfvars"},
		{links, "echo '# more' | tee -a dns/main.tf modules/db/main.tf"},
		{links, "rm dns/main.tf"},
		{links, "rm db && ln -s dns db"},
		{"ln -s ../dns/new.tf app/new.tf", "touch dns/new.tf"},
	} {
		root := changedRepository(t, test.base, test.change)
		describe := func(whole bool) []string {
			c, err := open(t.Context(), Options{Paths: []string{root}, Base: "HEAD", SkipRules: true, lasting: whole})
			if err != nil {
				t.Fatal(err)
			}
			defer c.close()
			return append(everythingIn(c.base.tree, "."), fmt.Sprint(c.base.changes))
		}
		if diff := cmp.Diff(describe(true), describe(false)); diff != "" {
			t.Errorf("%s: -whole +borrowing:\n%s", test.change, diff)
		}
	}
}
