# Kinds of the Kubernetes API, as Pulumi and Crossplane spell them.
ConfigMap: {opentofu: kubernetes_config_map_v1, pulumi_replaces: [binaryData, data]}
Secret: {opentofu: kubernetes_secret_v1, immutable: [type], defaults: {type: Opaque}, secrets: [data, stringData], may_force_new: [data, stringData]}
Namespace: {opentofu: kubernetes_namespace_v1, cluster: true}
Service: {opentofu: kubernetes_service_v1, may_force_new: [spec.clusterIP, spec.type]}
ServiceAccount: {opentofu: kubernetes_service_account_v1}
PersistentVolumeClaim: {opentofu: kubernetes_persistent_volume_claim_v1, holds_data: true, immutable: [spec.accessModes, spec.storageClassName], computed: [spec.storageClassName]}
Deployment.apps: {opentofu: kubernetes_deployment_v1, immutable: [spec.selector]}
NetworkPolicy.networking.k8s.io: {opentofu: kubernetes_network_policy_v1}
PodDisruptionBudget.policy: {opentofu: kubernetes_pod_disruption_budget_v1}
