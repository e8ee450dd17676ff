package sequencer

import (
	"crypto/sha256"
	"fmt"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

const maxNameLength = 63

// addUsages ties each existing resource of a sequence to the existing ones just before it.
func (f *Function) addUsages(usages map[string]function.Resource, r rule, observed, desired function.State) {
	for i := 1; i < len(r.patterns); i++ {
		used := matching(r.patterns[i-1], desired)
		for _, user := range matching(r.patterns[i], observed) {
			by := observed.Resources[user].Object
			if by["apiVersion"] == f.usageAPIVersion() && (by["kind"] == "Usage" || by["kind"] == "ClusterUsage") {
				continue
			}
			for _, name := range used {
				if of, exists := observed.Resources[name]; exists {
					usages[user+"-"+name+"-usage"] = function.Resource{
						Object:    f.usage(of.Object, by),
						Ready:     fnv1.Ready_READY_TRUE,
						Origin:    function.Origin{Step: f.step, Source: model.Source{Location: r.location}, Name: r.location},
						Readiness: function.Readiness{Method: function.ByFunction, Location: r.location},
					}
				}
			}
		}
	}
}

func (f *Function) usageAPIVersion() string {
	if f.input.UsageVersion == "v1" {
		return "apiextensions.crossplane.io/v1beta1"
	}
	return "protection.crossplane.io/v1beta1"
}

func (f *Function) usage(of, by function.Object) function.Object {
	kind, metadata := "Usage", function.Object{"name": usageName(of, by)}
	switch namespace := function.Text(of, "metadata", "namespace"); {
	case f.input.UsageVersion == "v1":
	case namespace == "":
		kind = "ClusterUsage"
	default:
		metadata["namespace"] = namespace
	}
	return function.Object{
		"apiVersion": f.usageAPIVersion(), "kind": kind, "metadata": metadata,
		"spec": function.Object{"of": reference(of), "by": reference(by), "reason": "dependency", "replayDeletion": f.input.ReplayDeletion},
	}
}

func reference(object function.Object) function.Object {
	return function.Object{"apiVersion": object["apiVersion"], "kind": object["kind"], "resourceRef": function.Object{"name": nameOf(object)}}
}

func nameOf(object function.Object) string { return function.Text(object, "metadata", "name") }

func usageName(of, by function.Object) string {
	stem := strings.ToLower(fmt.Sprintf("%v-%s-%v-%s", by["kind"], nameOf(by), of["kind"], nameOf(of)))
	sum := sha256.Sum256([]byte(stem))
	suffix := fmt.Sprintf("-%x-dependency", sum[:3])
	if room := maxNameLength - len(suffix); len(stem) > room {
		stem = strings.TrimSuffix(stem[:room], "-")
	}
	return stem + suffix
}
