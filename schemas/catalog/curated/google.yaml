# Google Cloud types. docs/catalog.md describes the keys.
# Model-labelled. Field names are checked against the provider's schema, and Crossplane's kinds and
# external names were checked against the namespaced APIs of crossplane-contrib/provider-upjet-gcp.

# Compute
google_cloud_run_service: {name: name, scope: account, within: [project, location], crossplane: Service.cloudrun, external_name: name}
google_cloud_run_service_iam_member: {crossplane: ServiceIAMMember.cloudrun, external_name: id}
google_cloud_run_v2_job: {name: name, scope: account, within: [project, location], crossplane: V2Job.cloudrun, external_name: name}
google_cloud_run_v2_service:
  name: name
  scope: account
  within: [project, location]
  volatile: [etag, generation, latest_created_revision, latest_ready_revision]
  crossplane: V2Service.cloudrun
  external_name: name
google_cloud_run_v2_service_iam_member: {}
google_cloudfunctions2_function: {name: name, scope: account, within: [project, location], crossplane: Function.cloudfunctions2, external_name: name}
google_cloudfunctions_function: {name: name, scope: region, within: [project], crossplane: Function.cloudfunctions, external_name: name}
google_compute_autoscaler: {name: name, scope: account, within: [project, zone], crossplane: Autoscaler.compute, external_name: name}
google_compute_disk:
  name: name
  scope: account
  within: [project, zone]
  may_force_new: [size]
  crossplane: Disk.compute
  external_name: name
google_compute_instance:
  name: name
  scope: account
  within: [project, zone]
  may_force_new: [network_interface, guest_accelerator, metadata_startup_script]
  crossplane: Instance.compute
  external_name: name
google_compute_instance_group_manager:
  name: name
  scope: account
  within: [project, zone]
  crossplane: InstanceGroupManager.compute
  external_name: name
google_compute_instance_template:
  name: name
  prefix: name_prefix
  scope: account
  within: [project]
  crossplane: InstanceTemplate.compute
  external_name: id
google_compute_region_instance_group_manager:
  name: name
  scope: region
  within: [project]
  crossplane: RegionInstanceGroupManager.compute
  external_name: id
google_compute_snapshot: {name: name, scope: account, within: [project], crossplane: Snapshot.compute, external_name: name}
google_container_cluster:
  name: name
  scope: account
  within: [project, location]
  may_force_new: [dns_config, enable_fqdn_network_policy, enable_l4_ilb_subsetting, node_config, node_pool, enable_k8s_beta_apis, private_cluster_config, ip_allocation_policy.stack_type]
  crossplane: Cluster.container
  external_name: name
google_container_node_pool:
  name: name
  prefix: name_prefix
  scope: account
  within: [project, location, cluster]
  crossplane: NodePool.container
  external_name: name
google_artifact_registry_repository:
  name: repository_id
  scope: account
  within: [project, location]
  crossplane: RegistryRepository.artifact
  external_name: name

# Networks
google_compute_address: {name: name, scope: region, within: [project], crossplane: Address.compute, external_name: name}
google_compute_backend_bucket: {name: name, scope: account, within: [project], crossplane: BackendBucket.compute, external_name: name}
google_compute_backend_service:
  name: name
  scope: account
  within: [project]
  volatile: [fingerprint]
  crossplane: BackendService.compute
  external_name: name
google_compute_firewall: {name: name, scope: account, within: [project], crossplane: Firewall.compute, external_name: name}
google_compute_forwarding_rule:
  name: name
  scope: region
  within: [project]
  may_force_new: [target, allow_global_access]
  crossplane: ForwardingRule.compute
  external_name: name
google_compute_global_address: {name: name, scope: account, within: [project], crossplane: GlobalAddress.compute, external_name: name}
google_compute_global_forwarding_rule: {name: name, scope: account, within: [project], crossplane: GlobalForwardingRule.compute, external_name: name}
google_compute_health_check: {name: name, scope: account, within: [project], crossplane: HealthCheck.compute, external_name: name}
google_compute_managed_ssl_certificate:
  name: name
  scope: account
  within: [project]
  crossplane: ManagedSSLCertificate.compute
  external_name: name
google_compute_network: {name: name, scope: account, within: [project], crossplane: Network.compute, external_name: name}
google_compute_network_peering: {name: name, scope: account, within: [network], crossplane: NetworkPeering.compute, external_name: name}
google_compute_region_backend_service: {name: name, scope: region, within: [project], crossplane: RegionBackendService.compute, external_name: name}
google_compute_region_network_endpoint_group:
  name: name
  scope: region
  within: [project]
  crossplane: RegionNetworkEndpointGroup.compute
  external_name: name
google_compute_route: {name: name, scope: account, within: [project], crossplane: Route.compute, external_name: name}
google_compute_router: {name: name, scope: region, within: [project], crossplane: Router.compute, external_name: name}
google_compute_router_nat: {name: name, scope: region, within: [project, router], crossplane: RouterNAT.compute, external_name: name}
google_compute_security_policy: {name: name, scope: account, within: [project], crossplane: SecurityPolicy.compute, external_name: name}
google_compute_ssl_certificate:
  name: name
  prefix: name_prefix
  scope: account
  within: [project]
  crossplane: SSLCertificate.compute
  external_name: name
google_compute_subnetwork:
  name: name
  scope: region
  within: [project]
  may_force_new: [ip_cidr_range]
  crossplane: Subnetwork.compute
  external_name: name
google_compute_target_http_proxy: {name: name, scope: account, within: [project], crossplane: TargetHTTPProxy.compute, external_name: name}
google_compute_target_https_proxy: {name: name, scope: account, within: [project], crossplane: TargetHTTPSProxy.compute, external_name: name}
google_compute_url_map: {name: name, scope: account, within: [project], volatile: [fingerprint], crossplane: URLMap.compute, external_name: name}
google_dns_managed_zone: {name: name, scope: account, within: [project], crossplane: ManagedZone.dns, external_name: name}
google_dns_record_set: {crossplane: RecordSet.dns, external_name: id}
google_service_networking_connection: {crossplane: Connection.servicenetworking, external_name: id}
google_vpc_access_connector:
  name: name
  scope: region
  within: [project]
  may_force_new: [max_instances, min_instances]
  crossplane: Connector.vpcaccess
  external_name: name

# Data
google_alloydb_cluster:
  name: cluster_id
  scope: account
  within: [project, location]
  crossplane: Cluster.alloydb
  external_name: name
google_bigquery_dataset: {name: dataset_id, scope: account, within: [project], crossplane: Dataset.bigquery, external_name: name}
google_bigquery_table:
  name: table_id
  scope: account
  within: [project, dataset_id]
  may_force_new: [schema]
  crossplane: Table.bigquery
  external_name: name
google_bigtable_instance:
  name: name
  scope: account
  within: [project]
  may_force_new: [cluster, instance_type]
  crossplane: Instance.bigtable
  external_name: name
google_bigtable_table:
  name: name
  scope: account
  within: [project, instance_name]
  crossplane: Table.bigtable
  external_name: name
google_filestore_instance:
  name: name
  scope: account
  within: [project, location]
  crossplane: Instance.filestore
  external_name: name
google_firestore_database: {name: name, scope: account, within: [project], crossplane: Database.firestore, external_name: name}
google_redis_instance:
  name: name
  scope: region
  within: [project]
  may_force_new: [redis_version]
  crossplane: Instance.redis
  external_name: name
google_spanner_database:
  name: name
  scope: account
  within: [project, instance]
  may_force_new: [ddl, encryption_config.kms_key_names]
  crossplane: Database.spanner
  external_name: name
google_spanner_instance: {name: name, scope: account, within: [project], crossplane: Instance.spanner, external_name: name}
google_sql_database: {name: name, scope: account, within: [project, instance], crossplane: Database.sql, external_name: name}
google_sql_database_instance:
  name: name
  scope: account
  within: [project]
  may_force_new: [replica_configuration, settings.disk_size, settings.ip_configuration.private_network, master_instance_name]
  containers: [server_ca_cert]
  crossplane: DatabaseInstance.sql
  external_name: name
google_sql_user: {name: name, scope: account, within: [project, instance, host], crossplane: User.sql, external_name: name}
google_storage_bucket:
  name: name
  scope: global
  id_is_name: true
  may_force_new: [retention_policy.is_locked]
  crossplane: Bucket.storage
  external_name: name
google_storage_bucket_iam_binding: {}
google_storage_bucket_iam_member: {crossplane: BucketIAMMember.storage, external_name: id}
google_storage_bucket_object:
  may_force_new: [content, source, detect_md5hash]
  volatile: [crc32c, generation, md5hash, media_link]
  crossplane: BucketObject.storage
  external_name: id

# Identity and secrets
google_folder: {crossplane: Folder.cloudplatform, external_name: id}
google_iam_workload_identity_pool:
  name: workload_identity_pool_id
  scope: account
  within: [project]
  crossplane: WorkloadIdentityPool.iam
  external_name: name
google_iam_workload_identity_pool_provider:
  name: workload_identity_pool_provider_id
  scope: account
  within: [project, workload_identity_pool_id]
  crossplane: WorkloadIdentityPoolProvider.iam
  external_name: name
google_kms_crypto_key: {name: name, scope: account, within: [key_ring], crossplane: CryptoKey.kms, external_name: name}
google_kms_key_ring: {name: name, scope: account, within: [project, location], crossplane: KeyRing.kms, external_name: name}
google_project: {name: project_id, scope: global, id_is_name: true, crossplane: Project.cloudplatform, external_name: id}
google_project_iam_binding: {}
google_project_iam_custom_role:
  name: role_id
  scope: account
  within: [project]
  crossplane: ProjectIAMCustomRole.cloudplatform
  external_name: name
google_project_iam_member: {crossplane: ProjectIAMMember.cloudplatform, external_name: id}
google_project_service: {crossplane: ProjectService.cloudplatform, external_name: id}
google_secret_manager_secret:
  name: secret_id
  scope: account
  within: [project]
  crossplane: Secret.secretmanager
  external_name: name
google_secret_manager_secret_iam_member: {crossplane: SecretIAMMember.secretmanager, external_name: id}
google_secret_manager_secret_version: {containers: [secret_data, secret_data_wo], crossplane: SecretVersion.secretmanager, external_name: id}
google_service_account: {name: account_id, scope: account, within: [project], crossplane: ServiceAccount.cloudplatform, external_name: name}
google_service_account_iam_binding: {}
google_service_account_iam_member: {crossplane: ServiceAccountIAMMember.cloudplatform, external_name: id}
google_service_account_key: {crossplane: ServiceAccountKey.cloudplatform, external_name: id}

# Messages and operations
google_cloud_scheduler_job: {name: name, scope: region, within: [project], crossplane: Job.cloudscheduler, external_name: name}
google_cloud_tasks_queue: {name: name, scope: account, within: [project, location], crossplane: Queue.cloudtasks, external_name: name}
google_cloudbuild_trigger: {crossplane: Trigger.cloudbuild, external_name: id}
google_logging_metric: {name: name, scope: account, within: [project], crossplane: Metric.logging, external_name: name}
google_logging_project_sink: {name: name, scope: account, within: [project], crossplane: ProjectSink.logging, external_name: name}
google_monitoring_alert_policy: {crossplane: AlertPolicy.monitoring, external_name: id}
google_monitoring_notification_channel: {crossplane: NotificationChannel.monitoring, external_name: id}
google_pubsub_subscription: {name: name, scope: account, within: [project], crossplane: Subscription.pubsub, external_name: name}
google_pubsub_topic: {name: name, scope: account, within: [project], crossplane: Topic.pubsub, external_name: name}
google_pubsub_topic_iam_member: {crossplane: TopicIAMMember.pubsub, external_name: id}
