# Types of OpenTofu's kubernetes provider. docs/catalog.md describes the keys. Model-labelled.
kubernetes_cluster_role_binding_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  id_is_name: true
  aliases: [kubernetes_cluster_role_binding]
kubernetes_cluster_role_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  id_is_name: true
  aliases: [kubernetes_cluster_role]
kubernetes_config_map_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  may_force_new: [immutable]
  aliases: [kubernetes_config_map]
kubernetes_cron_job_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_cron_job]
kubernetes_daemon_set_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_daemonset]
kubernetes_deployment_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_deployment]
kubernetes_horizontal_pod_autoscaler_v2:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
kubernetes_ingress_class_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  id_is_name: true
  aliases: [kubernetes_ingress_class]
kubernetes_ingress_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
kubernetes_job_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_job]
kubernetes_limit_range_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_limit_range]
kubernetes_namespace_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  id_is_name: true
  aliases: [kubernetes_namespace]
kubernetes_network_policy_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_network_policy]
kubernetes_persistent_volume_claim_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  may_force_new: [spec.resources.requests]
  aliases: [kubernetes_persistent_volume_claim]
kubernetes_persistent_volume_v1:
  name: metadata.name
  scope: account
  id_is_name: true
  aliases: [kubernetes_persistent_volume]
kubernetes_pod_disruption_budget_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_pod_disruption_budget]
kubernetes_pod_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_pod]
kubernetes_priority_class_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  id_is_name: true
  aliases: [kubernetes_priority_class]
kubernetes_resource_quota_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_resource_quota]
kubernetes_role_binding_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_role_binding]
kubernetes_role_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_role]
kubernetes_secret_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  may_force_new: [immutable]
  aliases: [kubernetes_secret]
kubernetes_service_account_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_service_account]
kubernetes_service_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_service]
kubernetes_stateful_set_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  within: [metadata.namespace]
  aliases: [kubernetes_stateful_set]
kubernetes_storage_class_v1:
  name: metadata.name
  prefix: metadata.generate_name
  scope: account
  id_is_name: true
  aliases: [kubernetes_storage_class]
