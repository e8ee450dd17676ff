package toolchoice

import (
	"regexp"
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/analyze"

	"github.com/iac-advisor/iac-advisor/internal/model"
	"github.com/iac-advisor/iac-advisor/schemas/catalog"
)

// A role is what a resource or a project is for. Those of projects name the proposed groups.
type role string

const (
	foundation  role = "Foundation"
	data        role = "Data"
	application role = "Applications"
	saas        role = "SaaS settings"
	platform    role = "Platform APIs"
	// A supporting resource, such as a permission or a log group, serves whatever stands beside it.
	supporting role = "supporting"
	// A helper, such as a random password, exists only in the state.
	helper role = "helper"
)

var (
	helperProviders = strings.Fields("archive cloudinit command external local null pulumi random terraform time tls")
	saasProviders   = strings.Fields(`akamai artifactory auth0 betteruptime bitbucket buildkite checkly circleci cloudflare datadog
		doppler dynatrace fastly github gitlab googleworkspace grafana honeycombio keycloak launchdarkly newrelic okta onepassword
		opsgenie pagerduty pingdom pulumiservice sentry slack spacelift splunk statuscake statuspage sumologic tailscale tfe vault`)
	inClusterProviders = strings.Fields("helm kubectl kubernetes")
)

// These match a type's name in lower case with no separators, which is much the same in the three tools.
var (
	clusterType = regexp.MustCompile(`(eks|eksindex|lke|k8s|container|containerengine|kubernetes|managed|openshift)cluster$`)
	keyType     = regexp.MustCompile(`kms|secret|keyvault|^awsecr|artifactregistry|containerregistry`)
	dataType    = regexp.MustCompile(`s3bucket|storage(bucket|account)|^awsdb|^awsrds|docdb|dynamodb|neptune|redshift|elasticache|redis|` +
		`opensearch|elasticsearch|bigquery|sql|cosmosdb|^awsglue`)
	foundationType = regexp.MustCompile(`^awseks|nodepool|subnet|^awsroute|natgateway|internetgateway|transitgateway|peering|vpn|` +
		`^awsvpc(endpoint|dhcp|ipam)|computerouter|dns|organization|ssoadmin|identitystore|guardduty|cloudtrail|securityhub`)
	applicationType = regexp.MustCompile(`lambdafunction$|^awsecs(service|task)|^awsinstance$|computeinstance$|virtualmachine$|cloudrun|` +
		`cloudfunction|appengine|apprunner|beanstalk|containerapp|webapp$|functionapp$|cloudfrontdistribution|apigateway|` +
		`sqsqueue$|snstopic$|pubsubtopic$|codebuildproject|discoveryengine`)
)

// These match the source of a module that was not downloaded, and so shows no resource.
var (
	clusterModule = regexp.MustCompile(`(?i)[/-](eks|aks|gke|kubernetes-engine|managedcluster)(-cluster)?(/(aws|google|azurerm))?(\.git)?(//.*cluster[\w-]*)?$`)
	networkModule = regexp.MustCompile(`(?i)[/-](vpc|vnet|network|virtualnetwork)(/(aws|google|azurerm))?(\.git)?$`)
)

// typeLetters prefers the catalog's name of a type, which is OpenTofu's in every tool.
func typeLetters(tool model.Tool, resourceType string) string {
	if entry := catalog.Lookup(tool, resourceType); entry != nil {
		resourceType = entry.ID
	}
	separator := func(r rune) bool { return strings.ContainsRune("_:/.-", r) }
	return strings.ToLower(strings.Join(strings.FieldsFunc(resourceType, separator), ""))
}

func (i *instance) class() catalog.Class {
	if i.entry() == nil {
		return ""
	}
	return i.entry().Class
}

func roleOf(i *instance) role {
	name := typeLetters(i.project.Tool, i.Type)
	switch provider := i.Provider.Name; {
	case slices.Contains(helperProviders, provider), strings.HasPrefix(i.Type, "pulumi:providers:"):
		return helper
	case slices.Contains(saasProviders, provider):
		return saas
	case slices.Contains(inClusterProviders, provider):
		return application
	case clusterType.MatchString(name), i.class() == catalog.Network, i.class() == catalog.Zone:
		return foundation
	case keyType.MatchString(name):
		return supporting
	case dataType.MatchString(name):
		return data
	case foundationType.MatchString(name):
		return foundation
	case i.holdsData():
		return data
	case applicationType.MatchString(name), i.class() == catalog.Balancer:
		return application
	}
	return supporting
}

// findFoundations notes where a graph builds a Kubernetes cluster or a network.
func (p *project) findFoundations(graph *model.Graph) {
	lineage := newLineage(graph)
	evaluated := map[string]bool{}
	for _, resource := range graph.Resources {
		for _, ancestor := range lineage.ancestors(resource) {
			evaluated[ancestor] = true
		}
		if resource.Mode == model.Read {
			continue
		}
		name := typeLetters(p.Tool, resource.Type)
		if strings.HasSuffix(name, "cluster") && clusterType.MatchString(name) {
			p.cluster = resource.Location
		}
		if entry := catalog.Lookup(p.Tool, resource.Type); entry != nil && entry.Class == catalog.Network || name == "awsxec2vpc" {
			p.network = resource.Location
		}
	}
	for _, call := range declared(graph, "module") {
		switch source := moduleName(call); {
		case evaluated[call.Name]:
		case clusterModule.MatchString(source):
			p.cluster = call.Location
		case networkModule.MatchString(source):
			p.network = call.Location
		}
	}
}

// roleOfProject goes by the project's resources, and by its links where they leave it open.
func (e *Estate) roleOfProject(p *project) role {
	count := map[role]int{}
	databases := 0
	for _, resource := range p.owned {
		count[resource.role]++
		// Any application may have a bucket.
		if resource.role == data && resource.holdsData() && !strings.Contains(strings.ToLower(resource.Type), "bucket") {
			databases++
		}
	}
	readByMany := len(e.readers(p)) >= manyInstances
	switch {
	case p.Tool == model.Crossplane && p.definesAPIs():
		return platform
	case 2*count[saas] > len(p.owned)-count[helper]:
		return saas
	case p.cluster.File != "", p.network.File != "" && (readByMany || count[foundation] > 4*count[application]):
		return foundation
	case databases > count[application], count[application] == 0 && count[data] > count[foundation]:
		return data
	case readByMany:
		return foundation
	case count[application] > 0, len(p.owned) == 0:
		return application
	case count[foundation] == 0 && len(e.readers(p)) == 0 && len(e.readBy(p)) > 0:
		return application
	}
	return foundation
}

func (p *project) definesAPIs() bool {
	return slices.ContainsFunc(p.Environments, func(environment *analyze.Environment) bool {
		return len(declared(environment.Graph, "xrd")) > 0
	})
}
