// Package models stands in for the models that a project's build generates from XRDs and CRDs, and that
// few repositories commit. A stand-in gives an object its apiVersion, kind and defaults, as the real model
// does. It refuses nothing: what a function composes is validated afterwards, like any other resource.
package models

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/schemas"
)

// Kinds are the definitions that a project sees.
type Kinds interface {
	// Groups lists the API groups of XRDs and CRDs.
	Groups() []string
	// Type returns nil for a kind with no definition.
	Type(apiVersion, kind string) *schemas.Type
}

var (
	versionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`) })
	word        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w+`) })
)

// The packages of Kubernetes' own types.
const (
	kubernetesKinds = "io.k8s.api."
	kubernetesParts = "k8s.apimachinery."
)

var separators = strings.NewReplacer(".", "", "-", "", "_", "")

// letters returns what the generators keep of a name.
func letters(name string) string { return strings.ToLower(separators.Replace(name)) }

// kubernetesVersion returns the apiVersion of a package such as io.k8s.api.rbac.v1, or "".
func kubernetesVersion(pkg string) string {
	group, version, _ := strings.Cut(strings.TrimPrefix(pkg, kubernetesKinds), ".")
	if group == "core" {
		return version
	}
	for _, domain := range []string{"", ".k8s.io", ".authorization.k8s.io", ".apiserver.k8s.io"} {
		if apiVersion := group + domain + "/" + version; len(schemas.BuiltinKinds(apiVersion)) > 0 {
			return apiVersion
		}
	}
	return ""
}

// groupOf returns the API group of a package's folders, such as io, upbound, awsm and s3, or "".
// Those do not tell a dot from a hyphen, so only a group that is known or a provider's can be read from them.
func groupOf(kinds Kinds, folders []string) string {
	labels := slices.Clone(folders)
	slices.Reverse(labels)
	group := strings.Join(labels, ".")
	for _, known := range kinds.Groups() {
		if letters(known) == letters(group) {
			return known
		}
	}
	for _, domain := range []string{".upbound.io", ".crossplane.io"} {
		if "."+group == domain {
			return group
		}
		if name, found := strings.CutSuffix(group, domain); found {
			return strings.Replace(withNamespacedLabel(name), "gcp.beta", "gcp-beta", 1) + domain
		}
	}
	return ""
}

// withNamespacedLabel undoes how KCL's generator joins the label m to the one before it.
func withNamespacedLabel(name string) string {
	last := name[strings.LastIndex(name, ".")+1:]
	if !strings.HasSuffix(last, "m") || slices.Contains([]string{"m", "helm", "iam", "platform"}, last) {
		return name
	}
	return strings.TrimSuffix(name, "m") + ".m"
}
