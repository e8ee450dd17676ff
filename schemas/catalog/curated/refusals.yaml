# Changes that a plan shows as updates, and that the cloud then refuses. The keys are those of
# conditions.yaml, with a reason in place of an effect. The entries are model-labelled: no offline plan
# can confirm them.

aws_db_instance:
  # With storage autoscaling the provider takes a smaller size for no change.
  allocated_storage: [{test: decreases, if: {max_allocated_storage: "|0", blue_green_update: ""}, reason: RDS cannot shrink a database's storage}]
  engine_version: &engine [{test: older, reason: a database cannot go back to an older engine}]
aws_rds_cluster:
  allocated_storage: [{test: decreases, if: {engine: mysql|postgres}, reason: RDS cannot shrink a database's storage}]
  engine_version: *engine
aws_rds_global_cluster: {engine_version: *engine}
aws_docdb_cluster: {engine_version: *engine}
aws_neptune_cluster: {engine_version: *engine}
aws_memorydb_cluster: {engine_version: *engine}
aws_ebs_volume:
  size: &volume [{test: decreases, reason: a volume cannot shrink}]
aws_instance: {root_block_device.volume_size: *volume}
aws_msk_cluster: {broker_node_group_info.storage_info.ebs_storage_info.volume_size: *volume}

google_sql_database_instance: {database_version: *engine}
google_alloydb_cluster: {database_version: *engine}

azurerm_managed_disk: {disk_size_gb: *volume}
azurerm_linux_virtual_machine: {os_disk.disk_size_gb: *volume}
azurerm_windows_virtual_machine: {os_disk.disk_size_gb: *volume}
