package simulate

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/internal/secret"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/static"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/synthetic"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/tracer"
	"github.com/iac-advisor/iac-advisor/schemas"
)

// simulatedValue returns a plausible value for a field that is read.
func (o observer) simulatedValue(path model.Path, read static.Read, schema *schemas.Schema) any {
	well := o.healthy || !tellsHealth(path)
	if healthy := slices.IndexFunc(read.Choices, isHealthy); well && len(read.Choices) > 0 && (read.Check || healthy >= 0) {
		return read.Choices[max(healthy, 0)]
	}
	kind := cmp.Or(schema.Type, read.Type)
	if kind == "" && o.holdsObject(path) {
		kind = "object"
	}
	switch name := lastKey(path); kind {
	case "object":
		return function.Object{}
	case "array":
		return o.simulatedList(path, schema)
	case "boolean":
		return well && (o.tracers.Variant == tracer.First || tellsHealth(path))
	case "integer", "number":
		// A template may loop over a count.
		if containsAny(name, "count", "size", "replicas", "num") {
			return 2 + int64(o.tracers.Variant)
		}
		return o.tracers.Number(o.tracer(path))
	}
	text := o.simulatedText(path)
	if read.Pattern == "" {
		return text
	}
	if matches, err := regexp.MatchString(read.Pattern, text); err == nil && !matches {
		return synthetic.Matching(read.Pattern, 3, int(o.tracers.Variant))
	}
	return text
}

// tellsHealth reports whether a field changes when its object stops being healthy.
func tellsHealth(path model.Path) bool {
	return containsAny(lastKey(path), "state", "status", "phase", "ready", "health", "available")
}

func isHealthy(choice any) bool {
	text, _ := choice.(string)
	return choice == true || soundsHealthy(text)
}

func (o observer) simulatedList(path model.Path, schema *schemas.Schema) []any {
	list := make([]any, 1+o.tracers.Variant)
	for i := range list {
		list[i] = o.simulatedValue(path.Child(i), static.Read{}, cmp.Or(schema.Items, &schemas.Schema{}))
	}
	return list
}

// simulatedText gives a tracer the form that Compositions take such a field apart by.
func (o observer) simulatedText(path model.Path) string {
	t := o.tracer(path)
	name := lastKey(path)
	inSecret := path.HasPrefix(model.Path{"status", "atProvider", "manifest", "data"}) && o.wrapsSecret
	switch {
	case inSecret && isSecretKey(name):
		t.Secret, t.Evidence = fmt.Sprintf("the key %s of the Secret that %s observes", name, o.name), model.BySchema
	case !o.public && secret.Named(name) && !strings.HasSuffix(strings.ToLower(name), "secret"):
		t.Secret, t.Evidence = fmt.Sprintf("%s of %s", path, o.name), model.ByName
	}
	text := o.tracers.Text(t)
	form := "%"
	switch lower := strings.ToLower(name); {
	case inSecret:
		return base64.StdEncoding.EncodeToString([]byte(text))
	case strings.HasSuffix(lower, "arn"), strings.HasSuffix(lower, "arns"):
		form = o.arnForm(lower)
	case containsAny(name, "cidr") && !strings.HasSuffix(lower, "id"):
		return o.cidr(lower)
	case containsAny(name, "url", "uri", "issuer", "selflink"):
		form = "https://%/%/%"
	case lower == "id" && strings.Contains(o.kind.Group, "azure."):
		form = "/subscriptions/%/resourceGroups/%/providers/%/%/%"
	case lower == "id" && strings.Contains(o.kind.Group, "gcp."):
		form = "projects/%/locations/%/%/%"
	}
	return strings.ReplaceAll(form, "%", text)
}

// cidr has no room for a tracer. It counts as unknown since the variants differ.
func (o observer) cidr(field string) string {
	if strings.Contains(field, "ipv6") {
		return [...]string{"2001:db8:1100::/56", "fd12:3456:2200::/48"}[o.tracers.Variant]
	}
	return [...]string{"10.40.0.0/16", "172.24.128.0/17"}[o.tracers.Variant]
}

// arnForm returns the form of the ARN in a field, with % for each tracer.
func (o observer) arnForm(field string) string {
	service, _, _ := strings.Cut(o.kind.Group, ".")
	resource := strings.ToLower(o.kind.Name)
	account := strings.Repeat(strconv.Itoa(1+int(o.tracers.Variant)), 12)
	switch {
	case strings.Contains(field, "role"):
		return "arn:aws:iam::" + account + ":role/%"
	case service == "iam":
		return "arn:aws:iam::" + account + ":" + resource + "/%"
	case service == "s3":
		return "arn:aws:s3:::%"
	case service == "sqs", service == "sns":
		return "arn:aws:" + service + ":%:" + account + ":%"
	case service == "lambda", service == "rds", service == "secretsmanager":
		return "arn:aws:" + service + ":%:" + account + ":" + resource + ":%"
	}
	return "arn:aws:" + service + ":%:" + account + ":" + resource + "/%"
}

// details returns the connection details of an object that publishes any.
func (o observer) details(object function.Object, wanted []static.Read) map[string][]byte {
	spec := function.Get[function.Object](object, "spec")
	if spec["writeConnectionSecretToRef"] == nil && spec["publishConnectionDetailsTo"] == nil {
		return nil
	}
	keys := []string{"endpoint", "username", "password", "port"}
	for _, read := range wanted {
		if read.Concerns(o.name) {
			keys = append(keys, lastKey(read.Path))
		}
	}
	details := make(map[string][]byte, len(keys))
	for _, key := range keys {
		t := o.tracer(model.Path{"connectionDetails", key})
		if isSecretKey(key) {
			t.Secret, t.Evidence = fmt.Sprintf("the connection detail %s of %s", key, o.name), model.BySchema
		}
		details[key] = []byte(o.tracers.Text(t))
		if key == "port" {
			details[key] = strconv.AppendInt(nil, o.tracers.Number(t), 10)
		}
	}
	return details
}

// isSecretKey tells the secrets among a Secret's keys from the hosts, ports and user names.
func isSecretKey(key string) bool {
	flat := strings.NewReplacer("_", "", "-", "", ".", "").Replace(key)
	return secret.Named(key) || containsAny(flat, "kubeconfig", "connectionstring", "tlskey", "primarykey", "secondarykey", "primaryaccesskey", "secondaryaccesskey")
}

func containsAny(name string, parts ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}
