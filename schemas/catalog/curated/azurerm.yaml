# Azure types. docs/catalog.md describes the keys.
# Model-labelled. Field names are checked against the provider's schema, and Crossplane's kinds and
# external names were checked against the namespaced APIs of crossplane-contrib/provider-upjet-azure.

# Compute
azurerm_resource_group: {name: name, scope: account, crossplane: ResourceGroup, external_name: name}
azurerm_availability_set: {name: name, scope: account, within: [resource_group_name], crossplane: AvailabilitySet.compute, external_name: name}
azurerm_container_app:
  name: name
  scope: account
  within: [resource_group_name]
  volatile: [latest_revision_fqdn, latest_revision_name]
  crossplane: ContainerApp.containerapp
  external_name: name
azurerm_container_app_environment:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [workload_profile]
  crossplane: Environment.containerapp
  external_name: name
azurerm_container_group: {name: name, scope: account, within: [resource_group_name]}
azurerm_container_registry: {name: name, scope: global, crossplane: Registry.containerregistry, external_name: name}
azurerm_kubernetes_cluster:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [default_node_pool.name, network_profile, api_server_access_profile, windows_profile, service_principal, oidc_issuer_enabled]
  crossplane: KubernetesCluster.containerservice
  external_name: name
azurerm_kubernetes_cluster_node_pool:
  name: name
  scope: account
  within: [kubernetes_cluster_id]
  may_force_new: [os_sku, upgrade_settings]
  crossplane: KubernetesClusterNodePool.containerservice
  external_name: name
azurerm_linux_function_app:
  name: name
  scope: global
  may_force_new: [service_plan_id]
  containers: [custom_domain_verification_id]
  crossplane: LinuxFunctionApp.web
  external_name: id
azurerm_linux_virtual_machine:
  name: name
  scope: account
  within: [resource_group_name]
  crossplane: LinuxVirtualMachine.compute
  external_name: name
azurerm_linux_virtual_machine_scale_set:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [zones]
  crossplane: LinuxVirtualMachineScaleSet.compute
  external_name: name
azurerm_linux_web_app: {name: name, scope: global, containers: [custom_domain_verification_id], crossplane: LinuxWebApp.web, external_name: name}
azurerm_service_plan:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [zone_balancing_enabled]
  crossplane: ServicePlan.web
  external_name: name
azurerm_virtual_machine: {name: name, scope: account, within: [resource_group_name]}
azurerm_virtual_machine_data_disk_attachment: {crossplane: VirtualMachineDataDiskAttachment.compute, external_name: id}
azurerm_virtual_machine_extension:
  name: name
  scope: account
  within: [virtual_machine_id]
  crossplane: VirtualMachineExtension.compute
  external_name: name
azurerm_windows_function_app:
  name: name
  scope: global
  may_force_new: [service_plan_id]
  containers: [custom_domain_verification_id]
  crossplane: WindowsFunctionApp.web
  external_name: name
azurerm_windows_virtual_machine:
  name: name
  scope: account
  within: [resource_group_name]
  crossplane: WindowsVirtualMachine.compute
  external_name: name
azurerm_windows_web_app: {name: name, scope: global, containers: [custom_domain_verification_id], crossplane: WindowsWebApp.web, external_name: name}

# Networks
azurerm_api_management:
  name: name
  scope: global
  may_force_new: [virtual_network_type, virtual_network_configuration, sku_name]
  crossplane: Management.apimanagement
  external_name: name
azurerm_application_gateway: {name: name, scope: account, within: [resource_group_name], crossplane: ApplicationGateway.network, external_name: name}
azurerm_bastion_host:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [sku]
  crossplane: BastionHost.network
  external_name: name
azurerm_cdn_frontdoor_profile: {name: name, scope: account, within: [resource_group_name], crossplane: FrontdoorProfile.cdn, external_name: name}
azurerm_dns_a_record: {name: name, scope: account, within: [resource_group_name, zone_name], crossplane: DNSARecord.network, external_name: name}
azurerm_dns_cname_record:
  name: name
  scope: account
  within: [resource_group_name, zone_name]
  crossplane: DNSCNAMERecord.network
  external_name: name
azurerm_dns_zone: {name: name, scope: account, within: [resource_group_name], crossplane: DNSZone.network, external_name: name}
azurerm_firewall: {name: name, scope: account, within: [resource_group_name], crossplane: Firewall.network, external_name: name}
azurerm_lb:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [frontend_ip_configuration]
  crossplane: LoadBalancer.network
  external_name: name
azurerm_lb_backend_address_pool:
  name: name
  scope: account
  within: [loadbalancer_id]
  crossplane: LoadBalancerBackendAddressPool.network
  external_name: name
azurerm_lb_probe: {name: name, scope: account, within: [loadbalancer_id], crossplane: LoadBalancerProbe.network, external_name: name}
azurerm_lb_rule: {name: name, scope: account, within: [loadbalancer_id], crossplane: LoadBalancerRule.network, external_name: name}
azurerm_nat_gateway: {name: name, scope: account, within: [resource_group_name], crossplane: NATGateway.network, external_name: name}
azurerm_network_interface: {name: name, scope: account, within: [resource_group_name], crossplane: NetworkInterface.network, external_name: name}
azurerm_network_interface_security_group_association: {crossplane: NetworkInterfaceSecurityGroupAssociation.network, external_name: id}
azurerm_network_security_group: {name: name, scope: account, within: [resource_group_name], crossplane: SecurityGroup.network, external_name: name}
azurerm_network_security_rule:
  name: name
  scope: account
  within: [resource_group_name, network_security_group_name]
  crossplane: SecurityRule.network
  external_name: name
azurerm_private_dns_a_record:
  name: name
  scope: account
  within: [resource_group_name, zone_name]
  crossplane: PrivateDNSARecord.network
  external_name: name
azurerm_private_dns_zone: {name: name, scope: account, within: [resource_group_name], crossplane: PrivateDNSZone.network, external_name: name}
azurerm_private_dns_zone_virtual_network_link:
  name: name
  scope: account
  within: [resource_group_name, private_dns_zone_name]
  crossplane: PrivateDNSZoneVirtualNetworkLink.network
  external_name: name
azurerm_private_endpoint: {name: name, scope: account, within: [resource_group_name], crossplane: PrivateEndpoint.network, external_name: name}
azurerm_public_ip:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [domain_name_label_scope]
  crossplane: PublicIP.network
  external_name: name
azurerm_route: {name: name, scope: account, within: [resource_group_name, route_table_name], crossplane: Route.network, external_name: name}
azurerm_route_table: {name: name, scope: account, within: [resource_group_name], crossplane: RouteTable.network, external_name: name}
azurerm_subnet: {name: name, scope: account, within: [resource_group_name, virtual_network_name], crossplane: Subnet.network, external_name: name}
azurerm_subnet_network_security_group_association: {crossplane: SubnetNetworkSecurityGroupAssociation.network, external_name: id}
azurerm_subnet_route_table_association: {crossplane: SubnetRouteTableAssociation.network, external_name: id}
azurerm_virtual_network: {name: name, scope: account, within: [resource_group_name], crossplane: VirtualNetwork.network, external_name: name}
azurerm_virtual_network_gateway:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [sku]
  crossplane: VirtualNetworkGateway.network
  external_name: name
azurerm_virtual_network_peering:
  name: name
  scope: account
  within: [resource_group_name, virtual_network_name]
  crossplane: VirtualNetworkPeering.network
  external_name: name

# Data
azurerm_cosmosdb_account:
  name: name
  scope: global
  may_force_new: [capabilities, analytical_storage_enabled, backup.type]
  crossplane: Account.cosmosdb
  external_name: name
azurerm_cosmosdb_sql_container:
  name: name
  scope: account
  within: [resource_group_name, account_name, database_name]
  may_force_new: [analytical_storage_ttl, partition_key_version]
  crossplane: SQLContainer.cosmosdb
  external_name: name
azurerm_cosmosdb_sql_database:
  name: name
  scope: account
  within: [resource_group_name, account_name]
  crossplane: SQLDatabase.cosmosdb
  external_name: name
azurerm_data_factory:
  name: name
  scope: global
  may_force_new: [managed_virtual_network_enabled]
  crossplane: Factory.datafactory
  external_name: name
azurerm_databricks_workspace:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [enhanced_security_compliance, sku]
  crossplane: Workspace.databricks
  external_name: name
azurerm_managed_disk:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [encryption_settings]
  crossplane: ManagedDisk.compute
  external_name: name
azurerm_mssql_database:
  name: name
  scope: account
  within: [server_id]
  may_force_new: [sku_name, enclave_type]
  crossplane: MSSQLDatabase.sql
  external_name: name
azurerm_mssql_firewall_rule: {name: name, scope: account, within: [server_id], crossplane: MSSQLFirewallRule.sql, external_name: name}
azurerm_mssql_server: {name: name, scope: global, crossplane: MSSQLServer.sql, external_name: name}
azurerm_mysql_flexible_database:
  name: name
  scope: account
  within: [resource_group_name, server_name]
  crossplane: FlexibleDatabase.dbformysql
  external_name: name
azurerm_mysql_flexible_server:
  name: name
  scope: global
  may_force_new: [storage.size_gb, version]
  crossplane: FlexibleServer.dbformysql
  external_name: name
azurerm_postgresql_flexible_server:
  name: name
  scope: global
  may_force_new: [cluster.size, storage_mb, version, administrator_login, identity, create_mode]
  crossplane: FlexibleServer.dbforpostgresql
  external_name: name
azurerm_postgresql_flexible_server_database:
  name: name
  scope: account
  within: [server_id]
  crossplane: FlexibleServerDatabase.dbforpostgresql
  external_name: name
azurerm_postgresql_flexible_server_firewall_rule:
  name: name
  scope: account
  within: [server_id]
  crossplane: FlexibleServerFirewallRule.dbforpostgresql
  external_name: name
azurerm_recovery_services_vault:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [cross_region_restore_enabled, immutability]
  crossplane: Vault.recoveryservices
  external_name: name
azurerm_redis_cache: {name: name, scope: global, may_force_new: [sku_name], crossplane: RedisCache.cache, external_name: name}
azurerm_storage_account:
  name: name
  scope: global
  may_force_new: [account_kind, account_replication_type, large_file_share_enabled, immutability_policy]
  crossplane: Account.storage
  external_name: name
azurerm_storage_blob: {crossplane: Blob.storage}
azurerm_storage_container:
  name: name
  scope: account
  within: [storage_account_id, storage_account_name]
  may_force_new: [storage_account_id, storage_account_name]
  crossplane: Container.storage
  external_name: name
azurerm_storage_queue:
  name: name
  scope: account
  within: [storage_account_id, storage_account_name]
  may_force_new: [storage_account_id, storage_account_name]
  crossplane: Queue.storage
  external_name: name
azurerm_storage_share:
  name: name
  scope: account
  within: [storage_account_id, storage_account_name]
  may_force_new: [storage_account_id, storage_account_name]
  crossplane: Share.storage
  external_name: name
azurerm_storage_table: {name: name, scope: account, within: [storage_account_name], crossplane: Table.storage, external_name: id}

# Identity and secrets
azurerm_federated_identity_credential: {crossplane: FederatedIdentityCredential.managedidentity}
azurerm_key_vault: {name: name, scope: global, crossplane: Vault.keyvault, external_name: name}
azurerm_key_vault_access_policy: {crossplane: AccessPolicy.keyvault}
azurerm_key_vault_certificate: {name: name, scope: account, within: [key_vault_id], crossplane: Certificate.keyvault}
azurerm_key_vault_key:
  name: name
  scope: account
  within: [key_vault_id]
  may_force_new: [expiration_date]
  crossplane: Key.keyvault
azurerm_key_vault_secret: {name: name, scope: account, within: [key_vault_id], volatile: [id, resource_id, version], crossplane: Secret.keyvault}
azurerm_management_lock: {name: name, scope: account, within: [scope], crossplane: ManagementLock.authorization, external_name: id}
azurerm_role_assignment: {crossplane: RoleAssignment.authorization, external_name: id}
azurerm_role_definition: {crossplane: RoleDefinition.authorization, external_name: id}
azurerm_user_assigned_identity:
  name: name
  scope: account
  within: [resource_group_name]
  crossplane: UserAssignedIdentity.managedidentity
  external_name: id

# Messages and operations
azurerm_application_insights:
  name: name
  scope: account
  within: [resource_group_name]
  containers: [connection_string, instrumentation_key]
  crossplane: ApplicationInsights.insights
  external_name: name
azurerm_eventgrid_topic: {name: name, scope: account, within: [resource_group_name], crossplane: Topic.eventgrid, external_name: name}
azurerm_eventhub: {name: name, scope: account, within: [namespace_id, namespace_name], crossplane: EventHub.eventhub, external_name: name}
azurerm_eventhub_namespace: {name: name, scope: global, may_force_new: [sku], crossplane: EventHubNamespace.eventhub, external_name: name}
azurerm_log_analytics_workspace:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [sku]
  crossplane: Workspace.operationalinsights
  external_name: name
azurerm_monitor_action_group:
  name: name
  scope: account
  within: [resource_group_name]
  may_force_new: [location]
  crossplane: MonitorActionGroup.insights
  external_name: name
azurerm_monitor_diagnostic_setting:
  name: name
  scope: account
  within: [target_resource_id]
  crossplane: MonitorDiagnosticSetting.insights
  external_name: id
azurerm_monitor_metric_alert:
  name: name
  scope: account
  within: [resource_group_name]
  crossplane: MonitorMetricAlert.insights
  external_name: name
azurerm_servicebus_namespace:
  name: name
  scope: global
  may_force_new: [sku, customer_managed_key]
  crossplane: ServiceBusNamespace.servicebus
  external_name: name
azurerm_servicebus_queue: {name: name, scope: account, within: [namespace_id], crossplane: Queue.servicebus, external_name: name}
azurerm_servicebus_subscription: {name: name, scope: account, within: [topic_id], crossplane: Subscription.servicebus, external_name: name}
azurerm_servicebus_topic: {name: name, scope: account, within: [namespace_id], crossplane: Topic.servicebus, external_name: name}
