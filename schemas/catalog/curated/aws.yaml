# AWS types. docs/catalog.md describes the keys.
# Model-labelled. Field names are checked against the provider's schema, and Crossplane's kinds and
# external names were checked against the namespaced APIs of crossplane-contrib/provider-upjet-aws.

# Compute
aws_ami: {name: name, scope: region, crossplane: AMI.ec2, external_name: id}
aws_autoscaling_attachment: {crossplane: Attachment.autoscaling, external_name: id}
aws_autoscaling_group:
  name: name
  prefix: name_prefix
  scope: region
  id_is_name: true
  crossplane: AutoscalingGroup.autoscaling
  external_name: name
aws_autoscaling_lifecycle_hook:
  name: name
  scope: region
  within: [autoscaling_group_name]
  crossplane: LifecycleHook.autoscaling
  external_name: name
aws_autoscaling_policy:
  name: name
  scope: region
  within: [autoscaling_group_name]
  crossplane: Policy.autoscaling
  external_name: name
aws_autoscaling_schedule:
  name: scheduled_action_name
  scope: region
  within: [autoscaling_group_name]
  crossplane: Schedule.autoscaling
  external_name: name
aws_appautoscaling_policy:
  name: name
  scope: region
  within: [service_namespace, resource_id, scalable_dimension]
  crossplane: Policy.appautoscaling
  external_name: name
aws_appautoscaling_target:
  crossplane: Target.appautoscaling
  external_name: id
aws_apprunner_service: {name: service_name, scope: region, crossplane: Service.apprunner, external_name: id}
aws_batch_compute_environment:
  name: name
  prefix: name_prefix
  scope: region
  id_is_name: true
  crossplane: ComputeEnvironment.batch
  external_name: name
aws_batch_job_definition: {volatile: [arn, revision], crossplane: JobDefinition.batch, external_name: id}
aws_batch_job_queue: {name: name, scope: region, crossplane: JobQueue.batch, external_name: name}
aws_elastic_beanstalk_application: {name: name, scope: region, id_is_name: true, crossplane: Application.elasticbeanstalk, external_name: name}
aws_elastic_beanstalk_environment: {name: name, scope: region}
aws_instance:
  may_force_new: [user_data, user_data_base64, launch_template, ipv6_address_count, ipv6_addresses, enable_primary_ipv6, cpu_options]
  volatile: [public_dns, public_ip]
  crossplane: Instance.ec2
  external_name: id
aws_key_pair: {name: key_name, prefix: key_name_prefix, scope: region, id_is_name: true, crossplane: KeyPair.ec2, external_name: name}
aws_launch_configuration:
  name: name
  prefix: name_prefix
  scope: region
  id_is_name: true
  crossplane: LaunchConfiguration.autoscaling
  external_name: name
aws_launch_template:
  name: name
  prefix: name_prefix
  scope: region
  volatile: [default_version, latest_version]
  crossplane: LaunchTemplate.ec2
  external_name: id
aws_placement_group: {name: name, scope: region, id_is_name: true, crossplane: PlacementGroup.ec2, external_name: name}
aws_lambda_alias:
  name: name
  scope: region
  within: [function_name]
  crossplane: Alias.lambda
  external_name: name
aws_lambda_event_source_mapping: {crossplane: EventSourceMapping.lambda, external_name: id}
aws_lambda_function:
  name: function_name
  scope: region
  id_is_name: true
  volatile: [last_modified, qualified_arn, qualified_invoke_arn, version, code_sha256, source_code_size]
  crossplane: Function.lambda
  external_name: name
aws_lambda_function_event_invoke_config: {crossplane: FunctionEventInvokeConfig.lambda, external_name: id}
aws_lambda_function_url: {crossplane: FunctionURL.lambda}
aws_lambda_layer_version: {crossplane: LayerVersion.lambda, external_name: id}
aws_lambda_permission:
  name: statement_id
  prefix: statement_id_prefix
  scope: region
  within: [function_name, qualifier]
  crossplane: Permission.lambda
  external_name: id

# Containers
aws_ecr_lifecycle_policy: {crossplane: LifecyclePolicy.ecr, external_name: id}
aws_ecr_repository: {name: name, scope: region, id_is_name: true, crossplane: Repository.ecr, external_name: name}
aws_ecr_repository_policy: {crossplane: RepositoryPolicy.ecr, external_name: id}
aws_ecs_capacity_provider: {name: name, scope: region, crossplane: CapacityProvider.ecs, external_name: name}
aws_ecs_cluster: {name: name, scope: region, id_is_name: true, crossplane: Cluster.ecs, external_name: name}
aws_ecs_cluster_capacity_providers: {crossplane: ClusterCapacityProviders.ecs, external_name: id}
aws_ecs_service:
  name: name
  scope: region
  within: [cluster]
  may_force_new: [capacity_provider_strategy, deployment_controller, launch_type]
  crossplane: Service.ecs
  external_name: name
aws_ecs_task_definition: {crossplane: TaskDefinition.ecs}
aws_eks_access_entry: {crossplane: AccessEntry.eks}
aws_eks_access_policy_association: {crossplane: AccessPolicyAssociation.eks}
aws_eks_addon: {name: addon_name, scope: region, within: [cluster_name], crossplane: Addon.eks}
aws_eks_cluster:
  name: name
  scope: region
  id_is_name: true
  may_force_new: [encryption_config, compute_config.node_role_arn]
  volatile: [platform_version]
  crossplane: Cluster.eks
  external_name: name
aws_eks_fargate_profile:
  name: fargate_profile_name
  scope: region
  within: [cluster_name]
  crossplane: FargateProfile.eks
  external_name: name
aws_eks_node_group:
  name: node_group_name
  prefix: node_group_name_prefix
  scope: region
  within: [cluster_name]
  crossplane: NodeGroup.eks
  external_name: name
aws_eks_pod_identity_association: {crossplane: PodIdentityAssociation.eks}

# Storage
aws_backup_plan: {volatile: [version], crossplane: Plan.backup, external_name: id}
aws_backup_selection: {crossplane: Selection.backup, external_name: id}
aws_backup_vault: {name: name, scope: region, id_is_name: true, crossplane: Vault.backup, external_name: name}
aws_ebs_snapshot: {crossplane: EBSSnapshot.ec2, external_name: id}
aws_ebs_volume: {crossplane: EBSVolume.ec2, external_name: id}
aws_efs_access_point: {crossplane: AccessPoint.efs, external_name: id}
aws_efs_file_system: {name: creation_token, scope: region, crossplane: FileSystem.efs, external_name: id}
aws_efs_file_system_policy: {crossplane: FileSystemPolicy.efs, external_name: id}
aws_efs_mount_target: {crossplane: MountTarget.efs, external_name: id}
aws_fsx_lustre_file_system:
  may_force_new: [storage_capacity, metadata_configuration]
  crossplane: LustreFileSystem.fsx
  external_name: id
aws_fsx_windows_file_system: {crossplane: WindowsFileSystem.fsx, external_name: id}
aws_glacier_vault: {name: name, scope: region, id_is_name: true, crossplane: Vault.glacier, external_name: name}
aws_s3_bucket:
  name: bucket
  prefix: bucket_prefix
  scope: global
  id_is_name: true
  aliases: ["aws:s3/bucketV2:BucketV2"]
  crossplane: Bucket.s3
  external_name: name
aws_s3_bucket_acl: {aliases: ["aws:s3/bucketAclV2:BucketAclV2"], may_force_new: [acl], crossplane: BucketACL.s3, external_name: id}
aws_s3_bucket_cors_configuration:
  aliases: ["aws:s3/bucketCorsConfigurationV2:BucketCorsConfigurationV2"]
  crossplane: BucketCorsConfiguration.s3
  external_name: id
aws_s3_bucket_lifecycle_configuration:
  aliases: ["aws:s3/bucketLifecycleConfigurationV2:BucketLifecycleConfigurationV2"]
  crossplane: BucketLifecycleConfiguration.s3
aws_s3_bucket_logging: {aliases: ["aws:s3/bucketLoggingV2:BucketLoggingV2"], crossplane: BucketLogging.s3, external_name: id}
aws_s3_bucket_notification: {crossplane: BucketNotification.s3, external_name: id}
aws_s3_bucket_object_lock_configuration: {crossplane: BucketObjectLockConfiguration.s3, external_name: id}
aws_s3_bucket_ownership_controls: {crossplane: BucketOwnershipControls.s3, external_name: id}
aws_s3_bucket_policy: {crossplane: BucketPolicy.s3, external_name: id}
aws_s3_bucket_public_access_block: {crossplane: BucketPublicAccessBlock.s3, external_name: id}
aws_s3_bucket_replication_configuration: {crossplane: BucketReplicationConfiguration.s3, external_name: id}
aws_s3_bucket_server_side_encryption_configuration:
  aliases: ["aws:s3/bucketServerSideEncryptionConfigurationV2:BucketServerSideEncryptionConfigurationV2"]
  crossplane: BucketServerSideEncryptionConfiguration.s3
  external_name: id
aws_s3_bucket_versioning:
  aliases: ["aws:s3/bucketVersioningV2:BucketVersioningV2"]
  crossplane: BucketVersioning.s3
  external_name: id
aws_s3_bucket_website_configuration:
  aliases: ["aws:s3/bucketWebsiteConfigurationV2:BucketWebsiteConfigurationV2"]
  crossplane: BucketWebsiteConfiguration.s3
  external_name: id
aws_s3_object: {volatile: [etag, version_id], crossplane: Object.s3}
aws_volume_attachment: {crossplane: VolumeAttachment.ec2, external_name: id}

# Databases and analytics
aws_athena_database: {name: name, scope: region, id_is_name: true, crossplane: Database.athena, external_name: name}
aws_athena_workgroup: {name: name, scope: region, id_is_name: true, crossplane: Workgroup.athena, external_name: name}
aws_db_instance:
  name: identifier
  prefix: identifier_prefix
  scope: region
  id_is_name: true
  crossplane: Instance.rds
  external_name: id
aws_db_option_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: OptionGroup.rds, external_name: name}
aws_db_parameter_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: ParameterGroup.rds, external_name: name}
aws_db_proxy: {name: name, scope: region, id_is_name: true, crossplane: Proxy.rds, external_name: name}
aws_db_subnet_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: SubnetGroup.rds, external_name: name}
aws_docdb_cluster:
  name: cluster_identifier
  prefix: cluster_identifier_prefix
  scope: region
  id_is_name: true
  crossplane: Cluster.docdb
  external_name: name
aws_docdb_cluster_instance:
  name: identifier
  prefix: identifier_prefix
  scope: region
  id_is_name: true
  crossplane: ClusterInstance.docdb
  external_name: name
aws_docdb_subnet_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: SubnetGroup.docdb, external_name: name}
aws_dynamodb_table:
  name: name
  scope: region
  id_is_name: true
  may_force_new: [restore_source_name, restore_source_table_arn, warm_throughput]
  volatile: [stream_arn, stream_label]
  crossplane: Table.dynamodb
  external_name: name
aws_elasticache_cluster:
  name: cluster_id
  scope: region
  id_is_name: true
  may_force_new: [engine_version, node_type]
  crossplane: Cluster.elasticache
  external_name: name
aws_elasticache_parameter_group: {name: name, scope: region, id_is_name: true, crossplane: ParameterGroup.elasticache, external_name: id}
aws_elasticache_replication_group:
  name: replication_group_id
  scope: region
  id_is_name: true
  may_force_new: [engine, engine_version, transit_encryption_enabled, node_group_configuration]
  crossplane: ReplicationGroup.elasticache
  external_name: name
aws_elasticache_subnet_group: {name: name, scope: region, id_is_name: true, crossplane: SubnetGroup.elasticache, external_name: name}
aws_elasticsearch_domain:
  name: domain_name
  scope: region
  id_is_name: true
  may_force_new: [elasticsearch_version, encrypt_at_rest, node_to_node_encryption, advanced_security_options.enabled]
  crossplane: Domain.elasticsearch
  external_name: name
aws_glue_catalog_database: {name: name, scope: region, within: [catalog_id], crossplane: CatalogDatabase.glue, external_name: name}
aws_glue_catalog_table: {name: name, scope: region, within: [catalog_id, database_name], crossplane: CatalogTable.glue, external_name: name}
aws_glue_crawler: {name: name, scope: region, id_is_name: true, crossplane: Crawler.glue, external_name: name}
aws_glue_job: {name: name, scope: region, id_is_name: true, crossplane: Job.glue, external_name: name}
aws_memorydb_cluster:
  name: name
  prefix: name_prefix
  scope: region
  id_is_name: true
  crossplane: Cluster.memorydb
  external_name: name
aws_neptune_cluster:
  name: cluster_identifier
  prefix: cluster_identifier_prefix
  scope: region
  id_is_name: true
  crossplane: Cluster.neptune
  external_name: name
aws_opensearch_domain:
  name: domain_name
  scope: region
  id_is_name: true
  may_force_new: [engine_version, encrypt_at_rest, node_to_node_encryption, advanced_security_options.enabled, ip_address_type]
  crossplane: Domain.opensearch
  external_name: id
aws_rds_cluster:
  name: cluster_identifier
  prefix: cluster_identifier_prefix
  scope: region
  id_is_name: true
  may_force_new: [storage_type]
  crossplane: Cluster.rds
  external_name: name
aws_rds_cluster_instance:
  name: identifier
  prefix: identifier_prefix
  scope: region
  id_is_name: true
  crossplane: ClusterInstance.rds
  external_name: name
aws_rds_cluster_parameter_group:
  name: name
  prefix: name_prefix
  scope: region
  id_is_name: true
  crossplane: ClusterParameterGroup.rds
  external_name: name
aws_redshift_cluster:
  name: cluster_identifier
  scope: region
  id_is_name: true
  crossplane: Cluster.redshift
  external_name: name
aws_redshift_subnet_group: {name: name, scope: region, id_is_name: true, crossplane: SubnetGroup.redshift, external_name: name}
aws_timestreamwrite_table:
  name: table_name
  scope: region
  within: [database_name]
  crossplane: Table.timestreamwrite

# Networks
aws_customer_gateway: {crossplane: CustomerGateway.ec2, external_name: id}
aws_default_network_acl: {crossplane: DefaultNetworkACL.ec2, external_name: id}
aws_default_route_table: {crossplane: DefaultRouteTable.ec2, external_name: id}
aws_default_security_group: {crossplane: DefaultSecurityGroup.ec2, external_name: id}
aws_ec2_tag: {crossplane: Tag.ec2}
aws_ec2_transit_gateway:
  may_force_new: [default_route_table_association, default_route_table_propagation]
  crossplane: TransitGateway.ec2
  external_name: id
aws_ec2_transit_gateway_route: {crossplane: TransitGatewayRoute.ec2}
aws_ec2_transit_gateway_route_table: {crossplane: TransitGatewayRouteTable.ec2, external_name: id}
aws_ec2_transit_gateway_vpc_attachment: {crossplane: TransitGatewayVPCAttachment.ec2, external_name: id}
aws_egress_only_internet_gateway: {crossplane: EgressOnlyInternetGateway.ec2, external_name: id}
aws_eip: {crossplane: EIP.ec2, external_name: id}
aws_eip_association: {crossplane: EIPAssociation.ec2, external_name: id}
aws_flow_log: {crossplane: FlowLog.ec2, external_name: id}
aws_internet_gateway: {crossplane: InternetGateway.ec2, external_name: id}
aws_nat_gateway: {may_force_new: [availability_zone_address], crossplane: NATGateway.ec2, external_name: id}
aws_network_acl: {crossplane: NetworkACL.ec2, external_name: id}
aws_network_acl_rule: {crossplane: NetworkACLRule.ec2, external_name: id}
aws_network_interface: {may_force_new: [private_ips, private_ip_list, enable_primary_ipv6], crossplane: NetworkInterface.ec2, external_name: id}
aws_route: {crossplane: Route.ec2}
aws_route_table: {crossplane: RouteTable.ec2, external_name: id}
aws_route_table_association: {crossplane: RouteTableAssociation.ec2, external_name: id}
aws_security_group: {name: name, prefix: name_prefix, scope: region, within: [vpc_id], crossplane: SecurityGroup.ec2, external_name: id}
aws_security_group_rule: {crossplane: SecurityGroupRule.ec2, external_name: id}
aws_subnet: {may_force_new: [ipv6_cidr_block], crossplane: Subnet.ec2, external_name: id}
aws_vpc: {may_force_new: [instance_tenancy], crossplane: VPC.ec2, external_name: id}
aws_vpc_dhcp_options: {crossplane: VPCDHCPOptions.ec2, external_name: id}
aws_vpc_dhcp_options_association: {crossplane: VPCDHCPOptionsAssociation.ec2, external_name: id}
aws_vpc_endpoint: {may_force_new: [dns_options, private_dns_enabled], crossplane: VPCEndpoint.ec2, external_name: id}
aws_vpc_ipv4_cidr_block_association: {crossplane: VPCIPv4CidrBlockAssociation.ec2, external_name: id}
aws_vpc_peering_connection: {crossplane: VPCPeeringConnection.ec2, external_name: id}
aws_vpc_security_group_egress_rule: {crossplane: SecurityGroupEgressRule.ec2}
aws_vpc_security_group_ingress_rule: {crossplane: SecurityGroupIngressRule.ec2}
aws_vpn_connection: {crossplane: VPNConnection.ec2, external_name: id}
aws_vpn_gateway: {crossplane: VPNGateway.ec2, external_name: id}

# Traffic
aws_acm_certificate: {crossplane: Certificate.acm, external_name: id}
aws_acm_certificate_validation: {crossplane: CertificateValidation.acm, external_name: id}
aws_api_gateway_deployment: {crossplane: Deployment.apigateway, external_name: id}
aws_api_gateway_domain_name: {crossplane: DomainName.apigateway, external_name: id}
aws_api_gateway_integration: {crossplane: Integration.apigateway}
aws_api_gateway_method: {crossplane: Method.apigateway}
aws_api_gateway_resource: {crossplane: Resource.apigateway, external_name: id}
aws_api_gateway_rest_api: {crossplane: RestAPI.apigateway, external_name: id}
aws_api_gateway_stage:
  name: stage_name
  scope: region
  within: [rest_api_id]
  crossplane: Stage.apigateway
aws_apigatewayv2_api: {crossplane: API.apigatewayv2, external_name: id}
aws_apigatewayv2_domain_name: {name: domain_name, scope: region, id_is_name: true, crossplane: DomainName.apigatewayv2, external_name: name}
aws_apigatewayv2_integration: {crossplane: Integration.apigatewayv2, external_name: id}
aws_apigatewayv2_route: {crossplane: Route.apigatewayv2, external_name: id}
aws_apigatewayv2_stage:
  name: name
  scope: region
  within: [api_id]
  crossplane: Stage.apigatewayv2
  external_name: name
aws_cloudfront_cache_policy: {name: name, scope: account, volatile: [etag], crossplane: CachePolicy.cloudfront, external_name: id}
aws_cloudfront_distribution: {volatile: [etag, last_modified_time, status], crossplane: Distribution.cloudfront, external_name: id}
aws_cloudfront_function:
  name: name
  scope: account
  id_is_name: true
  volatile: [etag, live_stage_etag]
  crossplane: Function.cloudfront
  external_name: name
aws_cloudfront_origin_access_control: {name: name, scope: account, volatile: [etag], crossplane: OriginAccessControl.cloudfront, external_name: id}
aws_cloudfront_origin_access_identity: {volatile: [etag], crossplane: OriginAccessIdentity.cloudfront, external_name: id}
aws_elb: {name: name, prefix: name_prefix, scope: region, id_is_name: true, may_force_new: [subnets], crossplane: ELB.elb, external_name: name}
aws_lb:
  name: name
  prefix: name_prefix
  scope: region
  aliases: [aws_alb, "aws:alb/loadBalancer:LoadBalancer"]
  may_force_new: [subnets, subnet_mapping, security_groups]
  crossplane: LB.elbv2
  external_name: id
aws_lb_listener: {aliases: [aws_alb_listener, "aws:alb/listener:Listener"], crossplane: LBListener.elbv2, external_name: id}
aws_lb_listener_certificate:
  aliases: [aws_alb_listener_certificate, "aws:alb/listenerCertificate:ListenerCertificate"]
  crossplane: LBListenerCertificate.elbv2
  external_name: id
aws_lb_listener_rule: {aliases: [aws_alb_listener_rule, "aws:alb/listenerRule:ListenerRule"], crossplane: LBListenerRule.elbv2, external_name: id}
aws_lb_target_group:
  name: name
  prefix: name_prefix
  scope: region
  aliases: [aws_alb_target_group, "aws:alb/targetGroup:TargetGroup"]
  crossplane: LBTargetGroup.elbv2
  external_name: id
aws_lb_target_group_attachment:
  aliases: [aws_alb_target_group_attachment, "aws:alb/targetGroupAttachment:TargetGroupAttachment"]
  crossplane: LBTargetGroupAttachment.elbv2
  external_name: id
aws_route53_health_check: {crossplane: HealthCheck.route53, external_name: id}
aws_route53_record: {deletes_first: true, crossplane: Record.route53, external_name: id}
aws_route53_zone: {may_force_new: [vpc], crossplane: Zone.route53, external_name: id}
aws_service_discovery_private_dns_namespace: {crossplane: PrivateDNSNamespace.servicediscovery, external_name: id}
aws_service_discovery_service: {crossplane: Service.servicediscovery, external_name: id}
aws_wafv2_ip_set:
  name: name
  prefix: name_prefix
  scope: region
  within: [scope]
  crossplane: IPSet.wafv2
  external_name: id
aws_wafv2_web_acl:
  name: name
  prefix: name_prefix
  scope: region
  within: [scope]
  crossplane: WebACL.wafv2
  external_name: id
aws_wafv2_web_acl_association: {crossplane: WebACLAssociation.wafv2}

# Identity and secrets
aws_cognito_identity_pool: {crossplane: Pool.cognitoidentity, external_name: id}
aws_cognito_user_pool: {crossplane: UserPool.cognitoidp, external_name: id}
aws_cognito_user_pool_client: {containers: [client_secret], crossplane: UserPoolClient.cognitoidp}
aws_cognito_user_pool_domain: {name: domain, scope: region, id_is_name: true, crossplane: UserPoolDomain.cognitoidp, external_name: id}
aws_iam_access_key: {crossplane: AccessKey.iam, external_name: id}
aws_iam_account_password_policy: {crossplane: AccountPasswordPolicy.iam, external_name: id}
aws_iam_group: {name: name, scope: account, id_is_name: true, crossplane: Group.iam, external_name: name}
aws_iam_group_membership: {crossplane: GroupMembership.iam, external_name: id}
aws_iam_group_policy: {name: name, prefix: name_prefix, scope: account, within: [group]}
aws_iam_group_policy_attachment: {deletes_first: true, crossplane: GroupPolicyAttachment.iam, external_name: id}
aws_iam_instance_profile: {name: name, prefix: name_prefix, scope: account, id_is_name: true, crossplane: InstanceProfile.iam, external_name: name}
aws_iam_openid_connect_provider: {crossplane: OpenIDConnectProvider.iam, external_name: id}
aws_iam_policy: {name: name, prefix: name_prefix, scope: account, crossplane: Policy.iam, external_name: name}
aws_iam_policy_attachment: {deletes_first: true}
aws_iam_role: {name: name, prefix: name_prefix, scope: account, id_is_name: true, crossplane: Role.iam, external_name: name}
aws_iam_role_policy:
  name: name
  prefix: name_prefix
  scope: account
  within: [role]
  crossplane: RolePolicy.iam
  external_name: name
aws_iam_role_policy_attachment: {deletes_first: true, crossplane: RolePolicyAttachment.iam, external_name: id}
aws_iam_service_linked_role: {crossplane: ServiceLinkedRole.iam, external_name: id}
aws_iam_user: {name: name, scope: account, id_is_name: true, crossplane: User.iam, external_name: name}
aws_iam_user_login_profile: {crossplane: UserLoginProfile.iam, external_name: id}
aws_iam_user_policy: {name: name, prefix: name_prefix, scope: account, within: [user]}
aws_iam_user_policy_attachment: {deletes_first: true, crossplane: UserPolicyAttachment.iam, external_name: id}
aws_kms_alias: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: Alias.kms}
aws_kms_key: {crossplane: Key.kms, external_name: id}
aws_organizations_account: {crossplane: Account.organizations, external_name: id}
aws_secretsmanager_secret: {name: name, prefix: name_prefix, scope: region, crossplane: Secret.secretsmanager, external_name: id}
aws_secretsmanager_secret_version:
  containers: [secret_string, secret_string_wo]
  may_force_new: [secret_string_wo_version]
  crossplane: SecretVersion.secretsmanager
  external_name: id
aws_ssm_document:
  name: name
  scope: region
  id_is_name: true
  volatile: [default_version, document_version, hash, latest_version]
  crossplane: Document.ssm
  external_name: name
aws_ssm_parameter:
  name: name
  scope: region
  id_is_name: true
  may_force_new: [tier]
  volatile: [version, value, insecure_value]
  crossplane: Parameter.ssm
  external_name: name

# Messages and operations
aws_cloudformation_stack: {name: name, scope: region, id_is_name: true, volatile: [outputs], crossplane: Stack.cloudformation}
aws_cloudtrail: {name: name, scope: region, crossplane: Trail.cloudtrail, external_name: name}
aws_cloudwatch_dashboard: {name: dashboard_name, scope: account, id_is_name: true, crossplane: Dashboard.cloudwatch, external_name: name}
aws_cloudwatch_event_bus: {name: name, scope: region, id_is_name: true, crossplane: Bus.cloudwatchevents, external_name: name}
aws_cloudwatch_event_rule:
  name: name
  prefix: name_prefix
  scope: region
  within: [event_bus_name]
  crossplane: Rule.cloudwatchevents
  external_name: name
aws_cloudwatch_event_target: {crossplane: Target.cloudwatchevents}
aws_cloudwatch_log_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: Group.cloudwatchlogs, external_name: name}
aws_cloudwatch_log_metric_filter:
  name: name
  scope: region
  within: [log_group_name]
  crossplane: MetricFilter.cloudwatchlogs
  external_name: name
aws_cloudwatch_log_resource_policy: {crossplane: ResourcePolicy.cloudwatchlogs}
aws_cloudwatch_log_stream:
  name: name
  scope: region
  within: [log_group_name]
  crossplane: Stream.cloudwatchlogs
  external_name: id
aws_cloudwatch_log_subscription_filter:
  name: name
  scope: region
  within: [log_group_name]
  crossplane: SubscriptionFilter.cloudwatchlogs
  external_name: id
aws_cloudwatch_metric_alarm: {name: alarm_name, scope: region, id_is_name: true, crossplane: MetricAlarm.cloudwatch, external_name: name}
aws_codebuild_project: {name: name, scope: region, crossplane: Project.codebuild, external_name: name}
aws_codecommit_repository:
  name: repository_name
  scope: region
  id_is_name: true
  crossplane: Repository.codecommit
  external_name: name
aws_codepipeline: {name: name, scope: region, id_is_name: true, crossplane: Codepipeline.codepipeline, external_name: name}
aws_kinesis_firehose_delivery_stream:
  name: name
  scope: region
  volatile: [version_id]
  crossplane: DeliveryStream.firehose
  external_name: id
aws_kinesis_stream: {name: name, scope: region, id_is_name: true, crossplane: Stream.kinesis, external_name: name}
aws_mq_broker: {name: broker_name, scope: region, crossplane: Broker.mq, external_name: id}
aws_msk_cluster:
  name: cluster_name
  scope: region
  may_force_new: [kafka_version]
  volatile: [current_version]
  crossplane: Cluster.kafka
  external_name: id
aws_scheduler_schedule: {name: name, prefix: name_prefix, scope: region, within: [group_name], crossplane: Schedule.scheduler, external_name: id}
aws_ses_domain_identity: {name: domain, scope: region, id_is_name: true, crossplane: DomainIdentity.ses, external_name: name}
aws_sfn_state_machine:
  name: name
  prefix: name_prefix
  scope: region
  volatile: [revision_id, state_machine_version_arn]
  crossplane: StateMachine.sfn
  external_name: name
aws_sns_topic: {name: name, prefix: name_prefix, scope: region, crossplane: Topic.sns, external_name: name}
aws_sns_topic_policy: {crossplane: TopicPolicy.sns}
aws_sns_topic_subscription: {crossplane: TopicSubscription.sns, external_name: id}
aws_sqs_queue: {name: name, prefix: name_prefix, scope: region, crossplane: Queue.sqs, external_name: id}
aws_sqs_queue_policy: {crossplane: QueuePolicy.sqs, external_name: id}
