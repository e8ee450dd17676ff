package reference

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
	"github.com/iac-advisor/iac-advisor/render/internal/simulate/kinds"
)

// A Sibling is one of an XR's resources.
type Sibling struct {
	Object function.Object
	// Unsure returns the fields that may have another value, or a value at all, in a real control plane.
	Unsure func() []model.Path
}

func (s Sibling) doubts(path model.Path) bool {
	return slices.ContainsFunc(s.Unsure(), path.Overlaps)
}

// Selectors returns the paths of the selectors that a resource needs, and that only its siblings can match.
func Selectors(object function.Object) []model.Path {
	var selectors []model.Path
	for _, path := range function.Where(object, func(path model.Path, value any) bool {
		return value == true && path[len(path)-1] == "matchControllerRef" && !slices.Contains(path, any("manifest")) && !slices.Contains(path, any("values"))
	}) {
		at := path[:len(path)-1]
		if len(at) < 2 {
			continue
		}
		key, _ := at[len(at)-1].(string)
		field, isSelector := strings.CutSuffix(key, "Selector")
		holder := function.At[function.Object](object, at[:len(at)-1])
		given := slices.ContainsFunc([]string{"", "s", "Ref", "Refs"}, func(suffix string) bool { return holder[field+suffix] != nil && holder[field+suffix] != "" })
		if isSelector && !given && function.Text(holder, key, "policy", "resolution") != "Optional" {
			selectors = append(selectors, at)
		}
	}
	return selectors
}

// Selector returns nil unless the selector at a path of a resource matches none of its XR's resources.
func Selector(own Sibling, at model.Path, siblings []Sibling) *model.UnresolvedReference {
	labels := function.At[function.Object](own.Object, at.Child("matchLabels"))
	kind := selectedKind(own.Object, at)
	var choices []string
	for _, sibling := range siblings {
		if !strings.HasSuffix(strings.ToLower(function.Text(sibling.Object, "kind")), strings.ToLower(kind)) {
			continue
		}
		offered := function.Object{}
		matches := true
		for key, wanted := range labels {
			value, labelled := function.Get[function.Object](sibling.Object, "metadata", "labels")[key]
			if labelled {
				offered[key] = value
			}
			equal := labelled && model.ScalarText(value) == model.ScalarText(wanted)
			if !equal && !sibling.doubts(model.Path{"metadata", "labels", key}) && (!labelled || !own.doubts(at.Child("matchLabels", key))) {
				matches = false
			}
		}
		if matches {
			return nil
		}
		if len(offered) > 0 {
			choices = append(choices, LabelText(offered))
		}
	}
	key, _ := at[len(at)-1].(string)
	if own.doubts(at[:len(at)-1].Child(strings.TrimSuffix(key, "Selector"))) {
		return nil
	}
	data := unresolved("selector", kind, LabelText(labels), choices)
	data.Field = at.String()
	return data
}

var referenceSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(Ids?|Arns?|Names?)?Selector$`) })

// selectedKinds holds, by cloud and by the stem of a field, the end of the kind that it refers to.
// A CRD says this only in prose.
var selectedKinds = map[string]map[string]string{
	"aws": {
		"vpc": "VPC", "subnet": "Subnet", "securityGroup": "SecurityGroup", "vpcSecurityGroup": "SecurityGroup", "routeTable": "RouteTable",
		"natGateway": "NATGateway", "role": "Role", "nodeRole": "Role", "bucket": "Bucket", "dbSubnetGroup": "SubnetGroup", "kmsKey": "Key",
	},
	"azure": {"resourceGroup": "ResourceGroup", "virtualNetwork": "VirtualNetwork", "subnet": "Subnet"},
	"gcp":   {"network": "Network", "subnetwork": "Subnetwork", "bucket": "Bucket"},
}

// selectedKind returns "" if any kind may do.
func selectedKind(object function.Object, at model.Path) string {
	if kinds.IsUsage(object) {
		return function.Text(function.At[function.Object](object, at[:len(at)-1]), "kind")
	}
	key, _ := at[len(at)-1].(string)
	for cloud, stems := range selectedKinds {
		if serves(cloud+".upbound.io", kinds.Family(function.Group(object))) {
			return stems[referenceSuffix().ReplaceAllString(key, "")]
		}
	}
	return ""
}

// LabelText returns labels as a selector is written on a command line.
func LabelText(labels function.Object) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, fmt.Sprintf("%s=%v", key, labels[key]))
	}
	return strings.Join(pairs, ",")
}
