package modules

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type scheme int

const (
	fromOCI scheme = iota + 1
	fromGit
	fromHTTP
)

// An address is where a module is downloaded from.
type address struct {
	scheme scheme
	// location is HOST/REPOSITORY for OCI, and else a URL.
	location string
	// ref is a tag, a digest or a git revision, or "" for the newest.
	ref string
	// subdir and pkg choose a module within the download, by its folder or by its name.
	subdir, pkg string
}

// identity may hold a credential.
func (a address) identity() string { return a.location + "\n" + a.ref }

// String holds no credential.
func (a address) String() string {
	name := a.location
	if parsed, err := url.Parse(name); a.scheme != fromOCI && err == nil {
		name = parsed.Host + parsed.Path
	} else if a.scheme != fromOCI {
		name = path.Base(name)
	}
	return strings.TrimSpace(name + " " + a.ref)
}

// parseSource returns the address in a step's source, or false for code and for a local path.
func parseSource(text string) (address, bool) {
	text = strings.TrimRight(text, "\n")
	has := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case has("oci://"):
		return parseOCI(text), true
	case has("git::"):
		return parseGit(strings.TrimPrefix(text, "git::")), true
	case has("github.com"), has("gitlab.com/"), has("bitbucket.org/"):
		location, query, _ := strings.Cut(text, "?")
		// What follows the owner and the repository is a folder.
		if parts := strings.SplitN(location, "/", 4); len(parts) == 4 && !strings.Contains(location, "//") {
			location = strings.Join(parts[:3], "/") + "//" + parts[3]
		}
		return parseGit("https://" + location + "?" + query), true
	case has("http://"), has("https://"):
		return address{scheme: fromHTTP, location: text}, true
	}
	return address{}, false
}

func parseOCI(text string) address {
	location, query, _ := strings.Cut(strings.TrimPrefix(text, "oci://"), "?")
	values, _ := url.ParseQuery(query)
	repository, tag, digest := function.SplitImage(location)
	a := address{scheme: fromOCI, location: repository, ref: cmp.Or(digest, values.Get("tag"), tag)}
	a.pkg, _, _ = strings.Cut(values.Get("mod"), ":")
	return a
}

func parseGit(text string) address {
	location, query, _ := strings.Cut(text, "?")
	values, _ := url.ParseQuery(query)
	protocol, rest, _ := strings.Cut(location, "://")
	repository, subdir, _ := strings.Cut(rest, "//")
	return address{scheme: fromGit, location: protocol + "://" + repository, ref: values.Get("ref"), subdir: subdir}
}

// A dependency is an entry of [dependencies].
type dependency struct {
	name string
	// path is set in place of address for a local one.
	path    string
	address address
}

func parseDependency(name string, value any) dependency {
	table, _ := value.(map[string]any)
	text := func(key string) string { return function.Text(table, key) }
	registry := cmp.Or(text("reg"), os.Getenv("KPM_REG"), "ghcr.io")
	d := dependency{name: name, path: text("path")}
	version, _ := value.(string)
	switch {
	case d.path != "":
	case text("git") != "":
		location := text("git")
		if host, repository, isSCP := strings.Cut(location, ":"); isSCP && !strings.Contains(location, "://") {
			location = "ssh://" + host + "/" + repository
		}
		d.address = address{scheme: fromGit, location: location, ref: cmp.Or(text("commit"), text("tag"), text("branch"))}
	case text("oci") != "":
		d.address = parseOCI(text("oci"))
		d.address.ref = cmp.Or(text("tag"), d.address.ref, text("version"))
	default:
		repository := cmp.Or(text("repo"), path.Join(cmp.Or(os.Getenv("KPM_REPO"), "kcl-lang"), name))
		d.address = address{scheme: fromOCI, location: registry + "/" + repository, ref: cmp.Or(version, text("tag"), text("version"))}
	}
	d.address.pkg = text("package")
	if text("version") != "" {
		d.address.pkg = cmp.Or(d.address.pkg, name)
	}
	return d
}
