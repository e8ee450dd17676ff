package kinds

import (
	"slices"
	"strings"

	"github.com/iac-advisor/iac-advisor/schemas"
)

// Conditions lists those that are True on every healthy object of the kind. A kind of which
// nothing is known is taken to have Ready. The list is never nil.
func (k *Kind) Conditions() []string {
	if conditions, listed := conditionsOf(k.Type()); listed {
		return conditions
	}
	switch {
	case k.Class == Managed, k.Class == Composite:
		return []string{"Ready", "Synced"}
	case k.Lacks("Ready"):
		return []string{}
	}
	return []string{"Ready"}
}

// Lacks reports whether the kind is known never to have a condition.
func (k *Kind) Lacks(condition string) bool {
	if k.Class == Managed {
		// Providers add conditions of their own. Available is only ever the reason of Ready.
		return condition == "Available"
	}
	if k.known != nil && k.known.HasCondition(condition) != schemas.Unsure {
		return k.known.HasCondition(condition) == schemas.No
	}
	if conditions, listed := conditionsOf(k.Type()); listed {
		return (condition == "Ready" || condition == "Available") && !slices.Contains(conditions, condition)
	}
	return strings.HasSuffix(k.Name, "ProviderConfig") && k.Class == Crossplane
}

func conditionsOf(kind string) ([]string, bool) {
	switch kind {
	case "Deployment.apps":
		return []string{"Available", "Progressing"}, true
	case "Job.batch":
		return []string{"Complete"}, true
	case "HorizontalPodAutoscaler.autoscaling":
		return []string{"AbleToScale", "ScalingActive"}, true
	case "CustomResourceDefinition.apiextensions.k8s.io":
		return []string{"Established", "NamesAccepted"}, true
	case "Provider.pkg.crossplane.io", "Function.pkg.crossplane.io", "Configuration.pkg.crossplane.io":
		return []string{"Healthy", "Installed"}, true
	case "CompositeResourceDefinition.apiextensions.crossplane.io":
		return []string{"Established"}, true
	case "EnvironmentConfig.apiextensions.crossplane.io", "DeploymentRuntimeConfig.pkg.crossplane.io",
		"Application.argoproj.io", "AppProject.argoproj.io", "HTTPRoute.gateway.networking.k8s.io",
		"ReferenceGrant.gateway.networking.k8s.io", "ServiceMonitor.monitoring.coreos.com",
		"PodMonitor.monitoring.coreos.com", "PrometheusRule.monitoring.coreos.com":
		return []string{}, true
	}
	return nil, false
}
