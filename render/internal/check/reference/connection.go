package reference

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
)

// providerKeys holds the keys that providers write besides those that start with "attribute.". They
// are from the sources of provider-upjet-aws, provider-upjet-gcp and provider-sql.
var providerKeys = map[string]string{
	"AccessKey.iam.aws.upbound.io":                "password username",
	"Bucket.s3.aws.upbound.io":                    "arn id region",
	"Cluster.docdb.aws.upbound.io":                "arn endpoint password",
	"Cluster.elasticache.aws.upbound.io":          "cluster_address port",
	"Cluster.rds.aws.upbound.io":                  "endpoint master_username port reader_endpoint",
	"Domain.opensearch.aws.upbound.io":            "endpoint",
	"FileSystem.efs.aws.upbound.io":               "id",
	"Instance.rds.aws.upbound.io":                 "address endpoint host password port username",
	"Queue.sqs.aws.upbound.io":                    "url",
	"ReplicationGroup.elasticache.aws.upbound.io": "configuration_endpoint_address port primary_endpoint_address reader_endpoint_address",
	"Topic.sns.aws.upbound.io":                    "arn",

	"Cluster.container.gcp.upbound.io": "kubeconfig",
	"DatabaseInstance.sql.gcp.upbound.io": "connectionName password privateIP publicIP serverCACertificateCert serverCACertificateCommonName " +
		"serverCACertificateCreateTime serverCACertificateExpirationTime serverCACertificateSha1Fingerprint",
	"User.sql.gcp.upbound.io": "password",

	"Role.postgresql.sql.crossplane.io": "endpoint password port username",
	"User.mysql.sql.crossplane.io":      "endpoint password port username",
}

// ConnectionKey returns nil unless a resource that a Composition composes surely does not write a key.
func ConnectionKey(cluster *simulate.Cluster, c *simulate.Composition, object function.Object, key string) *model.UnresolvedReference {
	kind := c.Kind(object)
	keys := strings.Fields(providerKeys[kinds.Family(kind.Type())])
	known := len(keys) > 0 && !strings.HasPrefix(key, "attribute.")
	if slices.Contains([]string{"Release.helm.crossplane.io", "Object.kubernetes.crossplane.io"}, kinds.Family(kind.Type())) {
		known = true
		for _, detail := range function.Objects(object, "spec", "connectionDetails") {
			keys = append(keys, function.Text(detail, "toConnectionSecretKey"))
		}
	}
	if cluster.IsComposite(c.Object.File(), object) {
		keys, known = compositeKeys(cluster, cluster.Select(c.Object.File(), object))
	}
	if !known || slices.Contains(keys, key) {
		return nil
	}
	return unresolved("connection-key", kind.Name, key, keys)
}

// compositeKeys returns the keys that an XR may get from any Composition that it may select.
func compositeKeys(cluster *simulate.Cluster, s *simulate.Selection) (keys []string, known bool) {
	known = len(s.Matches) > 0
	for _, o := range s.Matches {
		c := cluster.Compile(o)
		written, complete := c.Reads.ConnectionKeys()
		keys = append(keys, written...)
		known = known && complete
		for _, template := range c.Outline.Templates {
			// A v2 XR may compose its Secret like any other resource.
			known = known && template.Base["kind"] != "Secret"
			for _, detail := range template.Details {
				keys = append(keys, detail.Name)
			}
		}
	}
	if s.XRD == nil {
		return keys, known
	}
	var allowed []string
	for _, key := range function.Get[[]any](s.XRD.Fields, "spec", "connectionSecretKeys") {
		allowed = append(allowed, model.ScalarText(key))
	}
	switch {
	case len(allowed) == 0:
		return keys, known
	case !known:
		return allowed, true
	}
	return slices.DeleteFunc(keys, func(key string) bool { return !slices.Contains(allowed, key) }), true
}
