package autoready

import (
	"slices"
	"time"

	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

type object = function.Object

// healthCheck returns the check for an object's kind, or nil.
func healthCheck(o object) func(object) bool {
	switch function.Text(o, "apiVersion") + " " + function.Text(o, "kind") {
	case "v1 ConfigMap", "v1 Namespace", "v1 Secret", "v1 ServiceAccount":
		return func(object) bool { return true }
	case "v1 PersistentVolumeClaim":
		return func(o object) bool { return status(o)["phase"] == "Bound" }
	case "v1 Pod":
		return pod
	case "v1 Service":
		return func(o object) bool { return function.Text(o, "spec", "type") != "LoadBalancer" || balanced(o) }
	case "networking.k8s.io/v1 Ingress":
		return balanced
	case "apps/v1 DaemonSet":
		return daemonSet
	case "apps/v1 Deployment":
		return func(o object) bool {
			return allAre(o, replicas(o), "updatedReplicas", "availableReplicas") && holds(o, "Available")
		}
	case "apps/v1 ReplicaSet":
		return replicaSet
	case "apps/v1 StatefulSet":
		return statefulSet
	case "batch/v1 CronJob":
		return cronJob
	case "batch/v1 Job":
		return func(o object) bool { return firstHolding(o, []string{"Complete"}, "Failed", "Suspended") }
	case "autoscaling/v2 HorizontalPodAutoscaler":
		return func(o object) bool {
			return firstHolding(o, []string{"ScalingActive", "ScalingLimited"},
				"FailedGetScale", "FailedUpdateScale", "FailedGetResourceMetric", "InvalidSelector")
		}
	}
	return nil
}

func status(o object) object { return function.Get[object](o, "status") }

func holds(o object, conditionType string) bool {
	return function.Condition(o, conditionType)["status"] == "True"
}

// firstHolding reports whether the first true condition among the good and the bad is a good one.
func firstHolding(o object, good []string, bad ...string) bool {
	for _, condition := range function.Objects(o, "status", "conditions") {
		conditionType := function.Text(condition, "type")
		if condition["status"] == "True" && (slices.Contains(good, conditionType) || slices.Contains(bad, conditionType)) {
			return slices.Contains(good, conditionType)
		}
	}
	return false
}

func replicas(o object) int64 {
	if count, found := function.Get[object](o, "spec")["replicas"].(int64); found {
		return count
	}
	return 1
}

// allAre reports whether each of some status fields is there and holds a count.
func allAre(o object, count int64, fields ...string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return status(o)[field] != count })
}

func balanced(o object) bool {
	return len(function.Get[[]any](o, "status", "loadBalancer", "ingress")) > 0
}

func pod(o object) bool {
	phase := status(o)["phase"]
	return phase == "Succeeded" || phase == "Running" && function.Text(o, "spec", "restartPolicy") == "Always" && holds(o, "Ready")
}

func daemonSet(o object) bool {
	wanted, found := status(o)["desiredNumberScheduled"].(int64)
	return found && allAre(o, wanted, "numberReady", "updatedNumberScheduled", "numberAvailable")
}

func replicaSet(o object) bool {
	current := function.Get[int64](o, "status", "observedGeneration") >= function.Get[int64](o, "metadata", "generation")
	return current && !holds(o, "ReplicaFailure") && function.Get[int64](o, "status", "availableReplicas") >= replicas(o)
}

func statefulSet(o object) bool {
	revision, found := status(o)["currentRevision"].(string)
	return found && status(o)["updateRevision"] == revision && allAre(o, replicas(o), "readyReplicas", "currentReplicas")
}

func cronJob(o object) bool {
	if function.Get[bool](o, "spec", "suspend") {
		return true
	}
	scheduled, err := time.Parse(time.RFC3339, function.Text(o, "status", "lastScheduleTime"))
	if err != nil {
		return false
	}
	succeeded, err := time.Parse(time.RFC3339, function.Text(o, "status", "lastSuccessfulTime"))
	return len(function.Get[[]any](o, "status", "active")) > 0 || err == nil && !succeeded.Before(scheduled)
}
