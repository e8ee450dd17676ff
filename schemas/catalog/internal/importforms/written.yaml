# What the generator cannot find out, read from each type's documentation. It is model-labelled.
# An example is one more id to try. Forms take the place of those that the parser shows: it may ask the
# cloud before it answers, or leave out a part.
examples:
  google_healthcare_dataset_iam_policy: "projects/{{a}}/locations/{{b}}/datasets/{{c}}"
  google_kms_crypto_key_iam_policy: "projects/{{a}}/locations/{{b}}/keyRings/{{c}}/cryptoKeys/{{d}}"
  google_kms_key_ring_iam_policy: "projects/{{a}}/locations/{{b}}/keyRings/{{c}}"
  google_monitoring_notification_channel: "projects/{{a}}/notificationChannels/{{b}}"
  google_spanner_instance_iam_policy: "{{a}}/{{b}}"
  google_tags_tag_binding: "tagBindings/{{a}}/tagValues/1234"
  time_static: "2020-02-12T06:36:13Z"
forms:
  aws_api_gateway_model: ["{rest_api_id}/{name}"]
  aws_apigatewayv2_integration: ["{api_id}/{id}"]
  aws_apigatewayv2_route: ["{api_id}/{id}"]
  aws_apigatewayv2_stage: ["{api_id}/{name}"]
  aws_appmesh_gateway_route: ["{mesh_name}/{virtual_gateway_name}/{name}"]
  aws_appmesh_route: ["{mesh_name}/{virtual_router_name}/{name}"]
  aws_appmesh_virtual_gateway: ["{mesh_name}/{name}"]
  aws_appmesh_virtual_node: ["{mesh_name}/{name}"]
  aws_appmesh_virtual_router: ["{mesh_name}/{name}"]
  aws_appmesh_virtual_service: ["{mesh_name}/{name}"]
  aws_cloudwatch_event_target: ["{event_bus_name}/{rule}/{target_id}", "{rule}/{target_id}"]
  aws_codedeploy_app: ["{name}"]
  aws_codedeploy_deployment_group: ["{app_name}:{deployment_group_name}"]
  aws_controltower_control: ["{target_identifier},{control_identifier}"]
  aws_default_route_table: ["{vpc_id}"]
  aws_default_vpc: ["{id}"]
  aws_dx_private_virtual_interface: ["{id}"]
  aws_dx_public_virtual_interface: ["{id}"]
  aws_dx_transit_virtual_interface: ["{id}"]
  aws_ec2_tag: ["{id}", "{resource_id},{key}"]
  aws_ecs_cluster_capacity_providers: ["{id}", "{cluster_name}"]
  aws_ecs_service: ["{cluster:last}/{name}"]
  aws_ecs_task_definition: ["{arn}"]
  aws_efs_file_system_policy: ["{id}", "{file_system_id}"]
  aws_iam_group_policy: ["{id}", "{group}:{name}"]
  aws_iam_user_login_profile: ["{id}", "{user}"]
  aws_iam_user_policy: ["{id}", "{user}:{name}"]
  aws_kinesis_stream: ["{name}"]
  aws_lambda_permission: ["{function_name}:{qualifier}/{statement_id}", "{function_name}/{statement_id}"]
  aws_lb_target_group_attachment:
    - "{target_group_arn},{target_id},{port},{availability_zone}"
    - "{target_group_arn},{target_id},{port}"
    - "{target_group_arn},{target_id}"
  aws_network_acl: ["{id}"]
  aws_network_interface_sg_attachment: ["{network_interface_id}_{security_group_id}"]
  aws_opensearch_domain: ["{domain_name}"]
  aws_route_table_association: ["{gateway_id}/{route_table_id}", "{subnet_id}/{route_table_id}"]
  aws_s3_account_public_access_block: ["{account_id}"]
  aws_s3_bucket_object_lock_configuration: ["{id}", "{bucket},{expected_bucket_owner}", "{bucket}"]
  aws_s3_bucket_replication_configuration: ["{id}", "{bucket}"]
  aws_security_group_rule: ["{security_group_id}_{type}_{protocol}_{from_port}_{to_port}_{:sources}"]
  aws_servicecatalog_product: ["{id}"]
  aws_ses_active_receipt_rule_set: ["{rule_set_name}"]
  aws_vpc_dhcp_options_association: ["{vpc_id}"]
  google_container_cluster: ["{id}", "projects/{project}/locations/{location}/clusters/{name}"]
  google_container_node_pool: ["{project}/{location}/{cluster:last}/{name}"]
  google_folder_iam_audit_config: ["{folder} {service}"]
  google_organization_iam_audit_config: ["{org_id} {service}"]
  google_project_iam_audit_config: ["{project} {service}"]
  google_sql_user: ["{project}/{instance}/{host}/{name}", "{project}/{instance}/{name}"]
  kubernetes_service_account: ["{id}", "{metadata.namespace}/{metadata.name}"]
  kubernetes_service_account_v1: ["{id}", "{metadata.namespace}/{metadata.name}"]
