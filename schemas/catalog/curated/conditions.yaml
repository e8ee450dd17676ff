# Fields whose replacement depends on their values. docs/catalog.md describes the keys.
# The entries are model-labelled, and engine/testdata/edits.yaml confirms each with a real plan.

aws_db_instance:
  snapshot_identifier: &restored [{from: "", to: .+, then: replace}, {to: "", then: same}, {then: replace}]
aws_rds_cluster:
  snapshot_identifier: *restored
  storage_encrypted:
    - {from: "", to: "true", if: &fresh {engine_mode: provisioned, snapshot_identifier: "", replication_source_identifier: "", global_cluster_identifier: "", restore_to_point_in_time: ""}, then: replace}
    - {from: "", to: "false", if: *fresh, then: same}
    - {then: replace}
  storage_type: [{if: {engine: aurora.*}, then: update}, {then: replace}]
aws_docdb_cluster: {snapshot_identifier: *restored}
aws_neptune_cluster: {snapshot_identifier: *restored}
aws_efs_file_system:
  encrypted: [{from: "", to: "true", then: replace}, {from: "", to: "false", then: same}, {then: replace}]
aws_elasticache_cluster:
  engine_version: &shrinks [{test: decreases, then: replace}]
  node_type: [{if: {engine: memcached}, then: replace}]
aws_elasticache_replication_group:
  at_rest_encryption_enabled: [{from: "", to: "true", if: {engine: "|redis", global_replication_group_id: ""}, then: replace}, {then: replace}]
  engine_version: *shrinks
  transit_encryption_enabled: &cloud [{then: unknowable}]
aws_opensearch_domain:
  engine_version: *cloud
  encrypt_at_rest.enabled: &search_encryption
    - {from: "true", to: "false", then: replace}
    - {to: "true", if: {engine_version: 'OpenSearch_.*|Elasticsearch_(6\.[78]|7\..*)'}, then: update}
    - {to: "true", if: {engine_version: Elasticsearch_.*}, then: replace}
    - {then: unknowable}
  node_to_node_encryption.enabled: *search_encryption
  advanced_security_options.enabled: &turned_off [{from: "true", to: "|false", then: replace}]
  identity_center_options.roles_key: &without_api_access [{if: {identity_center_options.enabled_api_access: ""}, then: same}]
  identity_center_options.subject_key: *without_api_access
  ip_address_type: [{from: dualstack, to: ipv4, then: replace}]
aws_elasticsearch_domain:
  elasticsearch_version: *cloud
  encrypt_at_rest.enabled: &elastic_encryption
    - {from: "true", to: "false", then: replace}
    - {to: "true", if: {elasticsearch_version: '6\.[78]|7\..*'}, then: update}
    - {to: "true", if: {elasticsearch_version: '[1-6]\..*'}, then: replace}
    - {then: unknowable}
  node_to_node_encryption.enabled: *elastic_encryption
aws_fsx_lustre_file_system:
  storage_capacity: [{if: {deployment_type: SCRATCH_1}, then: replace}, {test: decreases, then: replace}]
aws_fsx_ontap_file_system: {ha_pairs: [], throughput_capacity_per_ha_pair: []}
aws_msk_cluster:
  kafka_version: *shrinks
  storage_mode: [{from: TIERED, to: LOCAL, then: replace}]
aws_ssm_parameter:
  tier: [{to: Intelligent-Tiering, then: unknowable}, {from: Intelligent-Tiering, then: unknowable}, {from: Advanced, to: Standard, then: replace}]
aws_instance:
  user_data: &user_data [{if: {user_data_replace_on_change: "true"}, then: replace}]
  user_data_base64: *user_data
aws_lb: &balancer
  subnets: &application [{if: {load_balancer_type: application}, then: update}, {then: unmodelled}]
  security_groups: *application
  dns_record_client_routing_policy: &network_only [{if: {load_balancer_type: application|gateway}, then: same}]
  enforce_security_group_inbound_rules_on_private_link_traffic: *network_only
  idle_timeout: &application_only [{if: {load_balancer_type: network|gateway}, then: same}]
  enable_http2: *application_only
  drop_invalid_header_fields: *application_only
  preserve_host_header: *application_only
  desync_mitigation_mode: *application_only
  client_keep_alive: *application_only
  enable_tls_version_and_cipher_suite_headers: *application_only
  enable_waf_fail_open: *application_only
  enable_xff_client_port: *application_only
  xff_header_processing_mode: *application_only
  ipam_pools.ipv4_ipam_pool_id: *application_only
  enable_cross_zone_load_balancing: [{if: {load_balancer_type: application}, then: same}]
  secondary_ips_auto_assigned_per_subnet: [{if: {load_balancer_type: application|gateway}, then: same}, {then: unmodelled}]
aws_alb: *balancer
aws_vpc_security_group_ingress_rule: &rule
  cidr_ipv4: &comes_or_goes [{from: "", then: replace}, {to: "", then: replace}]
  cidr_ipv6: *comes_or_goes
  prefix_list_id: *comes_or_goes
  referenced_security_group_id: *comes_or_goes
aws_vpc_security_group_egress_rule: *rule
aws_vpc:
  instance_tenancy: [{from: dedicated, to: default, then: update}, {then: replace}]

google_bigquery_table:
  schema: [{test: breaks_columns, then: replace}, {if: {external_data_configuration: set}, then: unmodelled}]
google_sql_database_instance:
  settings.disk_size:
    - {test: decreases, if: {settings.disk_autoresize: "false"}, then: replace}
    - {test: decreases, then: same}
  settings.auto_upgrade_enabled: *turned_off
  settings.ip_configuration.private_network: &removed [{from: .+, to: "", then: replace}]
  settings.backup_configuration.point_in_time_recovery_enabled: [{then: update}]
google_compute_disk:
  size: *shrinks
  provisioned_iops: [{if: {type: .*hyperdisk.*}, then: update}, {then: replace}]
google_compute_region_disk: {size: *shrinks}
google_redis_instance:
  redis_version: [{from: 'REDIS_\d+_\d+', to: 'REDIS_\d+_\d+', test: decreases, then: replace}]
google_spanner_database:
  ddl: [{from: .+, then: replace}]
google_storage_bucket: {retention_policy.is_locked: *turned_off}
google_compute_subnetwork:
  ip_cidr_range: [{test: narrows, then: replace}]
google_container_cluster: {enable_l4_ilb_subsetting: *turned_off, enable_fqdn_network_policy: *turned_off}
google_apphub_service_project_attachment: {service_project: [{then: same}]}
google_memorystore_instance:
  desired_psc_auto_connections.project_id: *comes_or_goes
  desired_auto_created_endpoints.project_id: *comes_or_goes
google_bigquery_data_transfer_config: {params: []}
google_composer_environment: {config.node_config.network: [], config.node_config.subnetwork: []}
google_deployment_manager_deployment: {preview: [], target: [], labels: []}
google_workbench_instance: {gce_setup.metadata: []}

azurerm_storage_account:
  account_replication_type:
    - {from: (?i)LRS|GRS|RAGRS, to: (?i)ZRS|GZRS|RAGZRS, then: replace}
    - {from: (?i)ZRS|GZRS|RAGZRS, to: (?i)LRS|GRS|RAGRS, then: replace}
  account_kind: [{from: Storage, then: update}, {to: StorageV2, then: update}, {then: replace}]
  large_file_share_enabled: *turned_off
azurerm_storage_container: &by_account {storage_account_id: *cloud, storage_account_name: *cloud}
azurerm_storage_share: *by_account
azurerm_storage_queue: *by_account
azurerm_postgresql_flexible_server:
  version: *shrinks
  storage_mb: *shrinks
  administrator_login: [{from: .+, then: replace}]
azurerm_postgresql_server:
  sku_name: [{from: B_.*, to: B_.*, then: update}, {from: B_.*, then: replace}, {to: B_.*, then: replace}]
  create_mode: [{from: Default, to: Replica, then: replace}]
azurerm_mysql_flexible_server: {storage.size_gb: *shrinks}
azurerm_mssql_database:
  sku_name: [{to: HS.*, then: update}, {from: HS.*, then: replace}]
azurerm_mssql_managed_instance: {dns_zone_partner_id: [], identity: [], database_format: []}
azurerm_mssql_elasticpool: {enclave_type: []}
azurerm_cosmosdb_account:
  backup.type: [{from: Continuous, to: Periodic, then: replace}]
  analytical_storage_enabled: *turned_off
azurerm_cosmosdb_sql_container:
  analytical_storage_ttl: &ttl [{from: "-1|[1-9].*", to: "|0", then: replace}]
azurerm_cosmosdb_gremlin_graph: {analytical_storage_ttl: *ttl}
azurerm_mongo_cluster: {create_mode: [], data_api_mode_enabled: [], identity: []}
azurerm_managed_redis: {sku_name: *cloud}
azurerm_redis_cache:
  sku_name: [{from: Premium, then: replace}, {to: Basic, then: replace}]
azurerm_servicebus_namespace:
  sku: &premium [{from: Premium, then: replace}, {to: Premium, then: replace}]
azurerm_eventhub_namespace: {sku: *premium}
azurerm_app_configuration:
  sku: [{from: premium|standard, to: developer, then: replace}, {to: free, then: replace}]
azurerm_search_service:
  sku:
    - {from: basic, to: "standard[23]?", then: update}
    - {from: standard, to: "standard[23]", then: update}
    - {from: standard2, to: standard3, then: update}
    - {then: replace}
azurerm_recovery_services_vault:
  cross_region_restore_enabled: *turned_off
  immutability: &locked [{from: Locked, then: replace}]
azurerm_data_protection_backup_vault:
  cross_region_restore_enabled: *turned_off
  immutability: *locked
  soft_delete: [{from: AlwaysOn, then: replace}]
azurerm_netapp_pool: {cool_access_enabled: *turned_off}
azurerm_netapp_volume: {service_level: [], pool_name: []}
azurerm_key_vault_key: {expiration_date: *removed}
azurerm_bastion_host: {sku: []}
azurerm_cognitive_account: {customer_managed_key: [], project_management_enabled: [], custom_subdomain_name: [], kind: []}
azurerm_disk_encryption_set: {identity.type: []}
azurerm_healthbot: {sku_name: []}
azurerm_linux_function_app: {service_plan_id: *cloud}
azurerm_windows_function_app: {service_plan_id: *cloud}
azurerm_policy_definition: &parameters {parameters: []}
azurerm_policy_set_definition: *parameters
azurerm_management_group_policy_set_definition: *parameters
azurerm_proximity_placement_group: {allowed_vm_sizes: []}
azurerm_linux_virtual_machine_scale_set: &zones {zones: []}
azurerm_windows_virtual_machine_scale_set: *zones
azurerm_orchestrated_virtual_machine_scale_set: *zones
