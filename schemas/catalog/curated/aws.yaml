aws_autoscaling_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: AutoscalingGroup.autoscaling, external_name: name}
aws_cloudwatch_log_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, holds_data: true, crossplane: Group.cloudwatchlogs}
aws_db_instance: {name: identifier, prefix: identifier_prefix, scope: region, id_is_name: true, holds_data: true, crossplane: Instance.rds}
aws_db_parameter_group: {name: name, prefix: name_prefix, scope: region, id_is_name: true, crossplane: ParameterGroup.rds, external_name: name}
aws_ebs_volume: {holds_data: true, crossplane: EBSVolume.ec2}
aws_ecr_repository: {name: name, scope: region, id_is_name: true, holds_data: true, crossplane: Repository.ecr, external_name: name}
aws_iam_account_password_policy: {crossplane: AccountPasswordPolicy.iam}
aws_iam_role: {name: name, prefix: name_prefix, scope: account, id_is_name: true, crossplane: Role.iam, external_name: name}
aws_iam_policy: {name: name, prefix: name_prefix, scope: account, crossplane: Policy.iam, external_name: name}
aws_launch_template: {name: name, prefix: name_prefix, scope: region, crossplane: LaunchTemplate.ec2}
aws_lb_target_group: {name: name, prefix: name_prefix, scope: region, crossplane: LBTargetGroup.elbv2}
aws_s3_bucket: {name: bucket, prefix: bucket_prefix, scope: global, id_is_name: true, holds_data: true, crossplane: Bucket.s3, external_name: name}
aws_secretsmanager_secret: {name: name, prefix: name_prefix, scope: region, holds_data: true, crossplane: Secret.secretsmanager}
aws_secretsmanager_secret_version: {crossplane: SecretVersion.secretsmanager}
aws_security_group: {name: name, prefix: name_prefix, scope: region, within: [vpc_id], crossplane: SecurityGroup.ec2}
aws_sns_topic: {name: name, prefix: name_prefix, scope: region, crossplane: Topic.sns, external_name: name}
aws_sns_topic_subscription: {crossplane: TopicSubscription.sns}
aws_sqs_queue: {name: name, prefix: name_prefix, scope: region, holds_data: true, crossplane: Queue.sqs}
aws_sqs_queue_policy: {crossplane: QueuePolicy.sqs}
aws_ssm_parameter: {name: name, scope: region, containers: [value], id_is_name: true, crossplane: Parameter.ssm, external_name: name}
aws_subnet: {crossplane: Subnet.ec2}
aws_vpc: {crossplane: VPC.ec2}
aws_internet_gateway: {crossplane: InternetGateway.ec2}
aws_dynamodb_table: {name: name, scope: region, id_is_name: true, holds_data: true, crossplane: Table.dynamodb, external_name: name}
aws_lambda_function: {name: function_name, scope: region, id_is_name: true, crossplane: Function.lambda, external_name: name}
aws_apigatewayv2_api: {crossplane: API.apigatewayv2}
aws_eks_cluster: {name: name, scope: region, id_is_name: true, crossplane: Cluster.eks, external_name: name}
