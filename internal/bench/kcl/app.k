oxr = option("params").oxr
ocds = option("params").ocds

_name = oxr.metadata.name
_labels = {
    "app.kubernetes.io/name" = _name
    "app.kubernetes.io/managed-by" = "crossplane"
}
_sizes = {
    small = {cpu = "250m", memory = "256Mi"}
    large = {cpu = "1", memory = "1Gi"}
}
_address = ocds?.service?.Resource?.spec?.clusterIP

_metadata = lambda role: str -> any {
    {
        name = "${_name}-${role}"
        labels = _labels
        annotations = {
            "krm.kcl.dev/composition-resource-name" = role
            "krm.kcl.dev/ready" = "True" if role in ocds else "False"
        }
    }
}

_probe = lambda path: str -> any {
    {
        httpGet = {path = path, port = "http"}
        periodSeconds = 10
    }
}

_items = [{
    apiVersion = "v1"
    kind = "ServiceAccount"
    metadata = _metadata("account")
    automountServiceAccountToken = False
}, {
    apiVersion = "v1"
    kind = "ConfigMap"
    metadata = _metadata("settings")
    data = {
        LOG_LEVEL = "info"
        SIZE = oxr.spec.size
    }
}, {
    apiVersion = "apps/v1"
    kind = "Deployment"
    metadata = _metadata("deployment")
    spec = {
        selector.matchLabels = _labels
        template.metadata.labels = _labels
        template.spec = {
            serviceAccountName = "${_name}-account"
            containers = [{
                name = "app"
                image = oxr.spec.image
                ports = [{name = "http", containerPort = 8080}]
                envFrom = [{configMapRef.name = "${_name}-settings"}]
                resources = {requests = _sizes[oxr.spec.size], limits = _sizes[oxr.spec.size]}
                livenessProbe = _probe("/alive")
                readinessProbe = _probe("/ready")
            }]
        }
    }
}, {
    apiVersion = "v1"
    kind = "Service"
    metadata = _metadata("service")
    spec = {
        selector = _labels
        ports = [{name = "http", port = 80, targetPort = "http"}]
    }
}, {
    apiVersion = "autoscaling/v2"
    kind = "HorizontalPodAutoscaler"
    metadata = _metadata("autoscaler")
    spec = {
        scaleTargetRef = {apiVersion = "apps/v1", kind = "Deployment", name = "${_name}-deployment"}
        minReplicas = int(oxr.spec.replicas)
        maxReplicas = int(oxr.spec.replicas) * 3
    }
}]

if "service" in ocds or "ingress" in ocds:
    _items += [{
        apiVersion = "networking.k8s.io/v1"
        kind = "Ingress"
        metadata = _metadata("ingress")
        spec.rules = [{
            host = "{}.{}.example.org".format(_name, oxr.metadata.namespace)
            http.paths = [{
                path = "/"
                pathType = "Prefix"
                backend.service = {name = "${_name}-service", port.name = "http"}
            }]
        }]
    }]

items = _items + [{
    **oxr
    status.address = _address or "pending"
}]
