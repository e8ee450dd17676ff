# Kinds of the Kubernetes API, as Pulumi and Crossplane spell them. docs/catalog.md describes the keys.
# Model-labelled. What Pulumi replaces was checked against provider/pkg/provider/diff.go of
# pulumi/pulumi-kubernetes.

# Workloads
CronJob.batch: {opentofu: kubernetes_cron_job_v1}
DaemonSet.apps: {opentofu: kubernetes_daemon_set_v1, immutable: [spec.selector]}
Deployment.apps: {opentofu: kubernetes_deployment_v1, immutable: [spec.selector]}
HorizontalPodAutoscaler.autoscaling: {opentofu: kubernetes_horizontal_pod_autoscaler_v2, version: v2}
Job.batch:
  opentofu: kubernetes_job_v1
  immutable: [spec.selector]
  computed: [spec.selector]
  pulumi_replaces: [spec.completions, spec.parallelism, spec.template]
  may_force_new: [spec.completions, spec.template]
Pod: {opentofu: kubernetes_pod_v1, may_force_new: [spec]}
PodDisruptionBudget.policy: {opentofu: kubernetes_pod_disruption_budget_v1}
PriorityClass.scheduling.k8s.io: {opentofu: kubernetes_priority_class_v1, cluster: true, may_force_new: [preemptionPolicy, value]}
StatefulSet.apps:
  opentofu: kubernetes_stateful_set_v1
  immutable: [spec.podManagementPolicy, spec.selector, spec.serviceName, spec.volumeClaimTemplates]
  defaults: {spec.podManagementPolicy: OrderedReady}
  pulumi_replaces: [spec.revisionHistoryLimit]

# Configuration. Pulumi replaces a ConfigMap or Secret whose data changes, unless its provider is told otherwise.
ConfigMap: {opentofu: kubernetes_config_map_v1, pulumi_replaces: [binaryData, data]}
LimitRange: {opentofu: kubernetes_limit_range_v1}
Namespace: {opentofu: kubernetes_namespace_v1, cluster: true}
ResourceQuota: {opentofu: kubernetes_resource_quota_v1, immutable: [spec.scopes]}
Secret:
  opentofu: kubernetes_secret_v1
  immutable: [type]
  defaults: {type: Opaque}
  pulumi_replaces: [data, stringData]
  secrets: [data, stringData]

# Networks
Ingress.networking.k8s.io: {opentofu: kubernetes_ingress_v1}
IngressClass.networking.k8s.io: {opentofu: kubernetes_ingress_class_v1, cluster: true, may_force_new: [spec.controller]}
NetworkPolicy.networking.k8s.io: {opentofu: kubernetes_network_policy_v1}
Service: {opentofu: kubernetes_service_v1, may_force_new: [spec.clusterIP, spec.type]}

# Storage
PersistentVolume: {opentofu: kubernetes_persistent_volume_v1, cluster: true, may_force_new: [spec]}
PersistentVolumeClaim:
  opentofu: kubernetes_persistent_volume_claim_v1
  holds_data: true
  immutable: [spec.accessModes, spec.selector, spec.storageClassName, spec.volumeName]
  computed: [spec.storageClassName, spec.volumeName]
StorageClass.storage.k8s.io: {opentofu: kubernetes_storage_class_v1, cluster: true, immutable: [parameters, provisioner]}

# Access and extension
ClusterRole.rbac.authorization.k8s.io: {opentofu: kubernetes_cluster_role_v1, cluster: true}
ClusterRoleBinding.rbac.authorization.k8s.io: {opentofu: kubernetes_cluster_role_binding_v1, cluster: true, immutable: [roleRef]}
CustomResourceDefinition.apiextensions.k8s.io: {cluster: true, may_force_new: [spec.scope]}
Role.rbac.authorization.k8s.io: {opentofu: kubernetes_role_v1}
RoleBinding.rbac.authorization.k8s.io: {opentofu: kubernetes_role_binding_v1, immutable: [roleRef]}
ServiceAccount: {opentofu: kubernetes_service_account_v1}
