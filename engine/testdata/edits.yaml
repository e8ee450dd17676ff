# Resources as people write them, with edits that a real plan must agree with. An edit is
# [field, before, after, action], where null is not set. "?" is an edit about which we must be unsure.
# The entries are model-labelled. A type may appear again, after a space, with other inputs.

aws_db_instance:
  inputs: {identifier: orders, engine: postgres, engine_version: "16.9", instance_class: db.t4g.micro, allocated_storage: 50, username: app}
  edits:
    - [engine, postgres, Postgres, same]
    - [engine, postgres, mysql, replace]
    - [storage_encrypted, null, true, replace]
    - [snapshot_identifier, null, nightly, replace]
    - [snapshot_identifier, nightly, weekly, replace]
    - [snapshot_identifier, nightly, null, same]
aws_rds_cluster:
  inputs: {cluster_identifier: orders, engine: aurora-postgresql, master_username: app}
  edits:
    - [snapshot_identifier, null, nightly, replace]
    - [storage_encrypted, null, true, replace]
    - [storage_encrypted, true, false, replace]
    - [storage_type, aurora, aurora-iopt1, update]
aws_rds_cluster multi-az:
  inputs: {cluster_identifier: orders, engine: postgres, master_username: app}
  edits: [[storage_type, io1, gp3, replace]]
aws_docdb_cluster:
  inputs: {cluster_identifier: orders}
  edits: [[snapshot_identifier, null, nightly, replace], [storage_encrypted, null, true, replace]]
aws_neptune_cluster:
  inputs: {cluster_identifier: orders}
  edits: [[snapshot_identifier, null, nightly, replace]]
aws_efs_file_system:
  inputs: {creation_token: shared}
  edits: [[encrypted, null, true, replace]]
aws_ebs_volume:
  inputs: {availability_zone: us-east-1a, size: 100}
  # The account may encrypt every volume.
  edits: [[encrypted, false, true, replace], [encrypted, null, true, "?"]]
aws_elasticache_cluster:
  inputs: {cluster_id: sessions, engine: redis, node_type: cache.t4g.micro, num_cache_nodes: 1}
  edits:
    - [engine_version, "7.1", "6.2", replace]
    - [engine_version, "6.2", "7.1", update]
    - [node_type, cache.t4g.micro, cache.t4g.small, update]
aws_elasticache_cluster memcached:
  inputs: {cluster_id: pages, engine: memcached, num_cache_nodes: 1}
  edits: [[node_type, cache.t4g.micro, cache.t4g.small, replace]]
aws_elasticache_replication_group:
  inputs: {replication_group_id: sessions, description: Sessions, node_type: cache.t4g.micro, engine: redis, engine_version: "7.1"}
  edits:
    - [engine_version, "7.1", "6.2", replace]
    - [engine_version, "7.0", "7.1", update]
    - [at_rest_encryption_enabled, null, "true", replace]
    - [transit_encryption_enabled, false, true, "?"]
aws_opensearch_domain:
  inputs: {domain_name: search, engine_version: OpenSearch_2.11}
  edits:
    - [encrypt_at_rest.enabled, true, false, replace]
    - [encrypt_at_rest.enabled, false, true, update]
    - [node_to_node_encryption.enabled, false, true, update]
    - [advanced_security_options.enabled, true, false, replace]
    - [advanced_security_options.enabled, false, true, update]
    - [ip_address_type, dualstack, ipv4, replace]
    - [ip_address_type, ipv4, dualstack, update]
aws_opensearch_domain old:
  inputs: {domain_name: search, engine_version: Elasticsearch_6.5}
  edits: [[encrypt_at_rest.enabled, false, true, replace]]
aws_elasticsearch_domain:
  inputs: {domain_name: search, elasticsearch_version: "7.10"}
  edits: [[encrypt_at_rest.enabled, false, true, update], [node_to_node_encryption.enabled, true, false, replace]]
aws_elasticsearch_domain old:
  inputs: {domain_name: search, elasticsearch_version: "6.5"}
  edits: [[encrypt_at_rest.enabled, false, true, replace]]
aws_fsx_lustre_file_system:
  inputs: {subnet_ids: [subnet-1], deployment_type: SCRATCH_2}
  edits: [[storage_capacity, 2400, 1200, replace], [storage_capacity, 1200, 2400, update]]
aws_fsx_lustre_file_system scratch:
  inputs: {subnet_ids: [subnet-1]}
  edits: [[storage_capacity, 1200, 2400, replace]]
aws_msk_cluster:
  inputs:
    cluster_name: events
    kafka_version: 3.6.0
    number_of_broker_nodes: 2
    broker_node_group_info: [{instance_type: kafka.m5.large, client_subnets: [subnet-1, subnet-2], security_groups: [sg-1]}]
  edits: [[kafka_version, 3.6.0, 3.5.1, replace], [kafka_version, 3.5.1, 3.6.0, update], [storage_mode, TIERED, LOCAL, replace], [storage_mode, LOCAL, TIERED, update]]
aws_ssm_parameter:
  inputs: {name: /shop/host, type: String, insecure_value: shop.example}
  edits: [[tier, Advanced, Standard, replace], [tier, Standard, Advanced, update]]
aws_instance:
  inputs: {ami: ami-1, instance_type: t3.micro}
  edits: [[user_data, echo one, echo two, update], [user_data_base64, b25l, dHdv, update]]
aws_instance disposable:
  inputs: {ami: ami-1, instance_type: t3.micro, user_data_replace_on_change: true}
  edits: [[user_data, echo one, echo two, replace]]
aws_lb:
  inputs: {name: web, subnets: [subnet-1, subnet-2]}
  edits: &balancer
    - [subnets, [subnet-1, subnet-2], [subnet-1, subnet-3], update]
    - [security_groups, [sg-1], [sg-2], update]
    - [dns_record_client_routing_policy, availability_zone_affinity, null, same]
    - [secondary_ips_auto_assigned_per_subnet, 2, 1, same]
    - [enforce_security_group_inbound_rules_on_private_link_traffic, "off", "on", same]
    - [idle_timeout, 60, 120, update]
    - [enable_cross_zone_load_balancing, false, true, same]
aws_lb network:
  inputs: &network {name: web, load_balancer_type: network, subnets: [subnet-1, subnet-2]}
  edits: &application_only
    - [idle_timeout, 60, 120, same]
    - [enable_http2, true, false, same]
    - [drop_invalid_header_fields, false, true, same]
    - [preserve_host_header, false, true, same]
    - [desync_mitigation_mode, defensive, strictest, same]
    - [client_keep_alive, 3600, 600, same]
    - [enable_tls_version_and_cipher_suite_headers, false, true, same]
    - [enable_waf_fail_open, false, true, same]
    - [enable_xff_client_port, false, true, same]
    - [xff_header_processing_mode, append, remove, same]
    - [ipam_pools.ipv4_ipam_pool_id, ipam-pool-1, ipam-pool-2, same]
    - [enable_cross_zone_load_balancing, false, true, update]
aws_alb network:
  inputs: *network
  edits: *application_only
aws_alb:
  inputs: {name: web, subnets: [subnet-1, subnet-2]}
  edits: *balancer
aws_vpc_security_group_ingress_rule: &rule
  inputs: {security_group_id: sg-1, ip_protocol: "-1"}
  edits:
    - [cidr_ipv4, 10.0.0.0/16, 10.1.0.0/16, update]
    - [cidr_ipv4, 10.0.0.0/16, null, replace]
    - [cidr_ipv6, "::/0", null, replace]
    - [prefix_list_id, pl-1, null, replace]
    - [referenced_security_group_id, null, sg-2, replace]
aws_vpc_security_group_egress_rule: *rule
aws_vpc:
  inputs: {cidr_block: 10.0.0.0/16}
  edits:
    - [instance_tenancy, dedicated, default, update]
    - [instance_tenancy, null, dedicated, replace]
    - [cidr_block, 10.0.0.0/16, 10.1.0.0/16, replace]
aws_iam_policy:
  inputs: {name: reader, policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}'}
  edits:
    - - policy
      - '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:GetObject","s3:ListBucket"],"Resource":["*"]}]}'
      - '{"Statement": [{"Action": ["s3:ListBucket", "s3:GetObject"], "Effect": "Allow", "Resource": "*"}], "Version": "2012-10-17"}'
      - same
    - [name, reader, Reader, replace]
aws_route53_zone:
  inputs: {name: shop.example}
  edits: [[name, shop.example, shop.example., same]]

google_bigquery_dataset:
  inputs: {dataset_id: events}
  edits: [[location, null, US, same], [location, eu, EU, same], [location, null, EU, replace]]
google_bigquery_table:
  inputs: {dataset_id: events, table_id: clicks}
  edits:
    - [schema, &table '[{"name":"id","type":"INTEGER"}]', '[{"name":"id","type":"STRING"}]', replace]
    - [schema, *table, '[{"name":"key","type":"INTEGER"}]', replace]
    - [schema, *table, '[{"name":"id","type":"INTEGER","mode":"REQUIRED"}]', replace]
    - [schema, *table, '[{"name":"id","type":"INTEGER"},{"name":"at","type":"DATE","mode":"REQUIRED"}]', replace]
    - [schema, *table, '[{"name":"id","type":"INTEGER"},{"name":"at","type":"DATE"}]', update]
    - [schema, *table, '[{"name":"id","type":"INT64","description":"The key"}]', update]
    - [schema, '[{"name":"id","type":"INTEGER","mode":"REQUIRED"}]', *table, update]
    - [schema, *table, '[ {"type": "INTEGER", "name": "id"} ]', same]
    - [schema, *table, '[{"name":"id","type":"INT64"}]', "?"]
google_sql_database_instance:
  inputs: {name: orders, database_version: POSTGRES_16, region: us-east1, settings: [{tier: db-f1-micro}]}
  edits:
    - [settings.disk_size, 100, 50, same]
    - [settings.disk_size, 50, 100, update]
    - [settings.auto_upgrade_enabled, true, false, replace]
    - [settings.ip_configuration.private_network, projects/shop/global/networks/main, "", replace]
    - [settings.backup_configuration.point_in_time_recovery_enabled, true, false, update]
google_sql_database_instance fixed:
  inputs: {name: orders, database_version: POSTGRES_16, region: us-east1, settings: [{tier: db-f1-micro, disk_autoresize: false}]}
  edits: [[settings.disk_size, 100, 50, replace], [settings.disk_size, 50, 100, update]]
google_compute_disk:
  inputs: {name: data, type: pd-extreme}
  edits: [[size, 100, 50, replace], [size, 50, 100, update], [provisioned_iops, 3000, 4000, replace]]
google_compute_disk hyperdisk:
  inputs: {name: data, type: hyperdisk-balanced}
  edits: [[provisioned_iops, 3000, 4000, update]]
google_compute_region_disk:
  inputs: {name: data, replica_zones: [us-east1-b, us-east1-c]}
  edits: [[size, 300, 200, replace]]
google_redis_instance:
  inputs: {name: cache, memory_size_gb: 1}
  edits: [[redis_version, REDIS_7_0, REDIS_5_0, replace], [redis_version, REDIS_7_0, REDIS_7_2, update]]
google_spanner_database:
  inputs: {name: orders, instance: main}
  edits: [[ddl, [CREATE TABLE a], [CREATE TABLE a, CREATE TABLE b], update], [ddl, [CREATE TABLE a], [CREATE TABLE b], replace]]
google_storage_bucket:
  inputs: {name: invoices, location: EU, retention_policy: [{retention_period: "60"}]}
  edits: [[location, eu, EU, same], [retention_policy.is_locked, true, false, replace], [retention_policy.is_locked, false, true, update]]
google_kms_crypto_key:
  inputs: {name: disks, key_ring: projects/shop-prod/locations/europe/keyRings/main}
  edits: [[key_ring, shop-prod/europe/main, projects/shop-prod/locations/europe/keyRings/main, same]]
google_compute_subnetwork:
  inputs: {name: main, network: main, ip_cidr_range: 10.0.0.0/24}
  edits:
    - [ip_cidr_range, 10.0.0.0/24, 10.0.0.0/20, update]
    - [ip_cidr_range, 10.0.0.0/20, 10.0.0.0/24, replace]
    - [ip_cidr_range, 10.0.0.0/24, 10.1.0.0/20, replace]
    - [network, projects/shop/global/networks/main, main, same]
    - [network, main, projects/shop/global/networks/main, "?"]
google_container_cluster:
  inputs: {name: main, location: us-east1}
  edits: [[enable_l4_ilb_subsetting, true, false, replace], [enable_fqdn_network_policy, false, true, update]]

azurerm_storage_account:
  inputs: {name: ledger, resource_group_name: shop, location: westeurope, account_tier: Standard, account_replication_type: LRS}
  edits:
    - [location, West Europe, westeurope, same]
    - [account_replication_type, LRS, ZRS, replace]
    - [account_replication_type, GZRS, GRS, replace]
    - [account_replication_type, LRS, GRS, update]
    - [account_kind, Storage, StorageV2, update]
    - [account_kind, StorageV2, BlobStorage, replace]
    - [large_file_share_enabled, true, false, replace]
    - [min_tls_version, null, TLS1_2, same]
azurerm_postgresql_flexible_server:
  inputs: &azure {name: orders, resource_group_name: shop, location: westeurope}
  edits:
    - [version, "16", "15", replace]
    - [version, "15", "16", update]
    - [storage_mb, 65536, 32768, replace]
    - [storage_mb, 32768, 65536, update]
    - [administrator_login, app, owner, replace]
azurerm_postgresql_server:
  inputs: {<<: *azure, sku_name: GP_Gen5_2, version: "11", ssl_enforcement_enabled: true}
  edits: [[sku_name, B_Gen5_1, GP_Gen5_2, replace], [sku_name, B_Gen5_1, B_Gen5_2, update], [create_mode, null, Replica, replace]]
azurerm_kubernetes_cluster:
  inputs: {<<: *azure, dns_prefix: orders, identity: [{type: SystemAssigned}], default_node_pool: [{name: system}]}
  edits:
    - [default_node_pool.orchestrator_version, "1.32", "1.33", update]
    - [default_node_pool.node_count, 2, 3, update]
    - [default_node_pool.min_count, 1, 2, update]
    - [default_node_pool.max_count, 3, 4, update]
    - [default_node_pool.vm_size, Standard_D2s_v5, Standard_D4s_v5, update]
    - [default_node_pool.zones, ["1"], ["1", "2"], update]
azurerm_mysql_flexible_server:
  inputs: *azure
  edits: [[storage.size_gb, 64, 32, replace], [storage.size_gb, 32, 64, update]]
azurerm_mssql_database:
  inputs: {name: orders, server_id: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/Microsoft.Sql/servers/main}
  edits: [[sku_name, HS_Gen5_2, GP_Gen5_2, replace], [sku_name, S0, HS_Gen5_2, update], [sku_name, S0, S1, update]]
azurerm_cosmosdb_account:
  inputs: {<<: *azure, offer_type: Standard, consistency_policy: [{consistency_level: Session}], geo_location: [{location: westeurope, failover_priority: 0}]}
  edits: [[backup.type, Continuous, Periodic, replace], [backup.type, Periodic, Continuous, update], [analytical_storage_enabled, true, false, replace]]
azurerm_cosmosdb_sql_container:
  inputs: {name: carts, resource_group_name: shop, account_name: shop, database_name: shop, partition_key_paths: [/id]}
  edits: [[analytical_storage_ttl, -1, null, replace], [analytical_storage_ttl, 60, 120, update]]
azurerm_cosmosdb_gremlin_graph:
  inputs: {name: carts, resource_group_name: shop, account_name: shop, database_name: shop, partition_key_path: /id}
  edits: [[analytical_storage_ttl, 60, null, replace]]
azurerm_redis_cache:
  inputs: {<<: *azure, capacity: 1, family: C, sku_name: Basic}
  edits: [[sku_name, Standard, Basic, replace], [sku_name, Basic, Standard, update]]
azurerm_servicebus_namespace:
  inputs: {<<: *azure, sku: Basic}
  edits: &premium [[sku, Standard, Premium, replace], [sku, Basic, Standard, update]]
azurerm_eventhub_namespace:
  inputs: {<<: *azure, sku: Basic}
  edits: *premium
azurerm_app_configuration:
  inputs: *azure
  edits: [[sku, standard, free, replace], [sku, standard, developer, replace], [sku, free, standard, update]]
azurerm_search_service:
  inputs: {<<: *azure, sku: basic}
  edits: [[sku, basic, standard, update], [sku, standard, standard3, update], [sku, standard, basic, replace]]
azurerm_recovery_services_vault:
  inputs: {<<: *azure, sku: Standard}
  edits: [[cross_region_restore_enabled, true, false, replace], [immutability, Locked, Unlocked, replace], [immutability, Disabled, Unlocked, update]]
azurerm_data_protection_backup_vault:
  inputs: {<<: *azure, datastore_type: VaultStore, redundancy: GeoRedundant}
  edits: [[cross_region_restore_enabled, true, false, replace], [immutability, Locked, Disabled, replace], [soft_delete, AlwaysOn, "Off", replace]]
azurerm_netapp_pool:
  inputs: {<<: *azure, account_name: shop, service_level: Standard, size_in_tb: 4}
  edits: [[cool_access_enabled, true, false, replace]]
azurerm_key_vault_key:
  inputs: {name: disks, key_vault_id: vault, key_type: RSA, key_opts: [sign]}
  edits: [[expiration_date, "2040-01-01T00:00:00Z", null, replace], [expiration_date, "2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z", update]]
aws_opensearch_domain without API access:
  inputs: {domain_name: search}
  edits:
    - [identity_center_options.roles_key, GroupId, GroupName, same]
    - [identity_center_options.subject_key, UserId, Email, same]
google_apphub_service_project_attachment:
  inputs: {service_project_attachment_id: shop}
  edits: [[service_project, projects/shop, projects/media, same]]
google_memorystore_instance:
  inputs: {instance_id: sessions, shard_count: 1, location: europe-west1}
  edits:
    - [desired_psc_auto_connections.project_id, shop, media, update]
    - [desired_auto_created_endpoints.project_id, shop, media, update]
    - [desired_psc_auto_connections, [{network: main, project_id: shop}], null, replace]
    - [desired_auto_created_endpoints, null, [{network: main, project_id: shop}], replace]
aws_emr_instance_group:
  inputs: {cluster_id: j-1, instance_type: m5.large, ebs_config: [{size: 300, type: io1}]}
  edits: [[ebs_config.iops, 1000, null, "?"]]
azurerm_subscription_template_deployment:
  inputs: {name: orders, location: westeurope}
  edits: [[parameters_content, '{"size":{"value":1}}', null, same]]
