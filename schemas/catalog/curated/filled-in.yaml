# The values that a cloud gives to a field that is not set, where the provider only knows that it gets one.
# The entries are model-labelled from the clouds' documentation. No offline plan can confirm them.

aws_db_instance: {multi_az: "false"}
aws_dynamodb_table: {point_in_time_recovery.enabled: "false", server_side_encryption.enabled: "false"}
aws_ebs_volume: {type: gp2}
aws_instance: {monitoring: "false"}
aws_lambda_function: {architectures: x86_64, ephemeral_storage.size: "512", tracing_config.mode: PassThrough}
aws_s3_bucket: {versioning.enabled: "false"}
aws_sqs_queue: {kms_data_key_reuse_period_seconds: "300"}
aws_vpc: {enable_dns_hostnames: "false", enable_network_address_usage_metrics: "false"}

google_cloud_run_v2_job:
  template.template.timeout: 600s
  template.template.containers.resources.limits.memory: 512Mi
google_cloud_run_v2_service:
  ingress: INGRESS_TRAFFIC_ALL
  template.timeout: 300s
  template.containers.resources.limits.memory: 512Mi
  template.containers.startup_probe.failure_threshold: "1"
  template.containers.startup_probe.period_seconds: "240"
  template.containers.startup_probe.timeout_seconds: "240"
google_pubsub_subscription: {ack_deadline_seconds: "10"}
google_storage_bucket: {public_access_prevention: inherited, versioning.enabled: "false"}
