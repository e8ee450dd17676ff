// Package modules finds the module that a call names: in the repository, among those that init
// installed, or in the user's cache. It also downloads modules and providers.
package modules

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// IsLocal reports whether a source is a path from the calling module.
func IsLocal(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return source == "." || source == ".." || strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

// LocalDir returns the folder that a local source leads to.
func LocalDir(from, source string) string {
	return path.Join(from, strings.ReplaceAll(source, `\`, "/"))
}

// An address is a remote source, taken apart.
type address struct {
	// registry marks a registry's module, called name at host. host is empty for the default registry.
	registry bool
	host     string
	name     string
	// git is a repository's URL, and ref a revision of it. other is any further kind of source.
	git, ref, other string
	// subdir is the module's folder in its package.
	subdir string
}

func (a address) hasScheme(schemes ...string) bool {
	scheme, _, _ := strings.Cut(a.other, "://")
	return slices.Contains(schemes, scheme)
}

// asInstalled leaves out what init may record otherwise: the case of a name, and which public registry it asked.
func (a address) asInstalled() address {
	a.name = strings.ToLower(a.name)
	if a.host == TerraformRegistry {
		a.host = ""
	}
	return a
}

// Downloadable reports whether a source is of a kind that can be fetched.
func Downloadable(source string) bool {
	a := parseAddress(source)
	return a.registry || a.git != "" || a.hasScheme("https", "http", "oci")
}

var scpSource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w-]+@[\w.-]+):(.*)$`) })

func parseAddress(source string) address {
	location, query, _ := strings.Cut(source, "?")
	location, subdir := splitSubdir(location)
	parameters, _ := url.ParseQuery(query)
	a := address{subdir: subdir, ref: parameters.Get("ref")}
	location, forced := strings.CutPrefix(location, "git::")
	parts := strings.SplitN(location, "/", 4)
	scp := scpSource().FindStringSubmatch(location)
	named, notNamed := tfaddr.ParseModuleSource(location)
	switch {
	case len(parts) >= 3 && (parts[0] == "github.com" || parts[0] == "bitbucket.org"):
		a.git = "https://" + strings.TrimSuffix(path.Join(parts[:3]...), ".git") + ".git"
		a.subdir = path.Join(append(parts[3:], subdir)...)
	case scp != nil:
		a.git = "ssh://" + scp[1] + "/" + strings.TrimPrefix(scp[2], "/")
	case forced:
		a.git = location
	case notNamed == nil:
		a.registry, a.name = true, named.Package.ForRegistryProtocol()
		hasHost := len(parts) == 4
		if host := named.Package.Host.String(); hasHost && host != OpenTofuRegistry {
			a.host = host
		}
	case path.IsAbs(location):
		a.other = (&url.URL{Scheme: "file", Path: location}).String() + "?" + query
	default:
		a.other = strings.TrimPrefix(strings.TrimPrefix(location, "https::"), "http::") + "?" + query
	}
	return a
}

func splitSubdir(location string) (pkg, subdir string) {
	start := 0
	if i := strings.Index(location, "://"); i >= 0 {
		start = i + len("://")
	}
	i := strings.Index(location[start:], "//")
	if i < 0 {
		return location, "."
	}
	return location[:start+i], path.Clean("./" + location[start+i+2:])
}

// Display returns a source without the credentials that its URL may hold.
func Display(source string) string {
	location, query, _ := strings.Cut(source, "?")
	if scheme, rest, isURL := strings.Cut(location, "://"); isURL && !strings.HasSuffix(scheme, "ssh") {
		authority, _, _ := strings.Cut(rest, "/")
		location = scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
	}
	if parameters, _ := url.ParseQuery(query); parameters.Has("ref") {
		return location + "?ref=" + parameters.Get("ref")
	}
	return location
}
