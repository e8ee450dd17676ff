package kinds

import (
	"github.com/iac-advisor/iac-advisor/render/internal/run"
	"github.com/iac-advisor/iac-advisor/render/internal/run/function"
)

// Status returns a built-in kind's status, conditions aside, while it is healthy or while it is
// not. It is empty for other kinds. address gives the address of a load balancer.
func (k *Kind) Status(object function.Object, healthy bool, address func(field string) string) function.Object {
	replicas, given := function.Get[function.Object](object, "spec")["replicas"].(int64)
	if !given {
		replicas = 1
	}
	switch k.Type() {
	case "Deployment.apps", "ReplicaSet.apps", "StatefulSet.apps":
		status := function.Object{"observedGeneration": int64(1), "replicas": replicas, "updatedReplicas": replicas}
		if k.Name == "StatefulSet" {
			status["currentReplicas"], status["currentRevision"], status["updateRevision"] = replicas, "current", "current"
		}
		return counted(status, healthy, replicas, "readyReplicas", "availableReplicas")
	case "DaemonSet.apps":
		status := counted(function.Object{}, true, 1, "desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled")
		return counted(status, healthy, 1, "numberReady", "numberAvailable")
	case "Job.batch":
		return counted(function.Object{}, true, 1, "succeeded")
	case "CronJob.batch":
		return function.Object{"lastScheduleTime": run.ConditionTime, "lastSuccessfulTime": run.ConditionTime}
	case "Pod":
		return podStatus(object)
	case "PersistentVolumeClaim", "PersistentVolume":
		return function.Object{"phase": "Bound"}
	case "Namespace":
		return function.Object{"phase": "Active"}
	case "Service", "Ingress.networking.k8s.io":
		if k.Name == "Service" && function.Text(object, "spec", "type") != "LoadBalancer" {
			return function.Object{"loadBalancer": function.Object{}}
		}
		ingress := function.Object{"hostname": address("hostname"), "ip": address("ip")}
		return function.Object{"loadBalancer": function.Object{"ingress": []any{ingress}}}
	}
	return function.Object{}
}

// Lasting reports whether an object of the kind stays healthy for good once it is.
func (k *Kind) Lasting() bool { return k.Type() == "Job.batch" }

// counted sets counters, which Kubernetes leaves out while they are zero.
func counted(status function.Object, healthy bool, count int64, fields ...string) function.Object {
	for _, field := range fields {
		if healthy {
			status[field] = count
		}
	}
	return status
}

func podStatus(pod function.Object) function.Object {
	if policy := function.Text(pod, "spec", "restartPolicy"); policy == "Never" || policy == "OnFailure" {
		return function.Object{"phase": "Succeeded"}
	}
	return function.Object{"phase": "Running"}
}

// Wrapped returns the manifest that an Object of provider-kubernetes applies, or nil.
func Wrapped(object function.Object) function.Object {
	if object["kind"] != "Object" {
		return nil
	}
	return function.Get[function.Object](object, "spec", "forProvider", "manifest")
}
