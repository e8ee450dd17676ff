# The Upjet kinds of the types that hold data and are not curated. docs/catalog.md describes the keys.
# Model-labelled, and checked against the APIs of crossplane-contrib/provider-upjet-aws, -gcp and -azure.

aws_acmpca_certificate_authority: {crossplane: CertificateAuthority.acmpca, external_name: id}
aws_bedrockagentcore_memory: {crossplane: Memory.bedrockagentcore}
aws_cloudsearch_domain: {crossplane: Domain.cloudsearch, external_name: name}
aws_cloudtrail_event_data_store: {crossplane: EventDataStore.cloudtrail, external_name: id}
aws_cloudwatch_event_archive: {crossplane: Archive.cloudwatchevents, external_name: name}
aws_codeartifact_domain: {crossplane: Domain.codeartifact}
aws_codeartifact_repository: {crossplane: Repository.codeartifact}
aws_connect_instance: {crossplane: Instance.connect, external_name: id}
aws_dataexchange_data_set: {crossplane: DataSet.dataexchange, external_name: id}
aws_db_cluster_snapshot: {crossplane: ClusterSnapshot.rds, external_name: id}
aws_db_snapshot: {crossplane: Snapshot.rds, external_name: name}
aws_db_snapshot_copy: {crossplane: DBSnapshotCopy.rds, external_name: id}
aws_directory_service_directory: {crossplane: Directory.ds, external_name: id}
aws_docdb_cluster_snapshot: {crossplane: ClusterSnapshot.docdb}
aws_dsql_cluster: {crossplane: Cluster.dsql}
aws_ebs_snapshot_copy: {crossplane: EBSSnapshotCopy.ec2, external_name: id}
aws_ebs_snapshot_import: {crossplane: EBSSnapshotImport.ec2, external_name: id}
aws_ecrpublic_repository: {crossplane: Repository.ecrpublic, external_name: name}
aws_fsx_backup: {crossplane: Backup.fsx, external_name: id}
aws_fsx_ontap_file_system: {crossplane: OntapFileSystem.fsx, external_name: id}
aws_fsx_ontap_storage_virtual_machine: {crossplane: OntapStorageVirtualMachine.fsx, external_name: id}
aws_grafana_workspace: {crossplane: Workspace.grafana, external_name: id}
aws_kendra_index: {crossplane: Index.kendra, external_name: id}
aws_keyspaces_keyspace: {crossplane: Keyspace.keyspaces, external_name: name}
aws_keyspaces_table: {crossplane: Table.keyspaces}
aws_kinesis_video_stream: {crossplane: Stream.kinesisvideo, external_name: id}
aws_kms_external_key: {crossplane: ExternalKey.kms, external_name: id}
aws_kms_replica_external_key: {crossplane: ReplicaExternalKey.kms, external_name: id}
aws_kms_replica_key: {crossplane: ReplicaKey.kms, external_name: id}
aws_lightsail_bucket: {crossplane: Bucket.lightsail, external_name: name}
aws_lightsail_disk: {crossplane: Disk.lightsail, external_name: name}
aws_location_geofence_collection: {crossplane: GeofenceCollection.location, external_name: name}
aws_location_tracker: {crossplane: Tracker.location}
aws_media_store_container: {crossplane: Container.mediastore, external_name: name}
aws_memorydb_multi_region_cluster: {crossplane: MultiRegionCluster.memorydb}
aws_memorydb_snapshot: {crossplane: Snapshot.memorydb, external_name: name}
aws_msk_serverless_cluster: {crossplane: ServerlessCluster.kafka, external_name: id}
aws_neptune_cluster_snapshot: {crossplane: ClusterSnapshot.neptune}
aws_opensearchserverless_collection: {crossplane: Collection.opensearchserverless}
aws_prometheus_workspace: {crossplane: Workspace.amp, external_name: id}
aws_qldb_ledger: {crossplane: Ledger.qldb, external_name: name}
aws_redshiftserverless_namespace: {crossplane: RedshiftServerlessNamespace.redshiftserverless, external_name: name}
aws_redshiftserverless_snapshot: {crossplane: Snapshot.redshiftserverless, external_name: name}
aws_s3_directory_bucket: {crossplane: DirectoryBucket.s3, external_name: name}
aws_s3vectors_index: {crossplane: Index.s3vectors}
aws_s3vectors_vector_bucket: {crossplane: VectorBucket.s3vectors}
aws_sagemaker_feature_group: {crossplane: FeatureGroup.sagemaker, external_name: name}
aws_sagemaker_mlflow_tracking_server: {crossplane: MlflowTrackingServer.sagemaker, external_name: name}
aws_sagemaker_notebook_instance: {crossplane: NotebookInstance.sagemaker, external_name: name}
aws_sagemaker_space: {crossplane: Space.sagemaker, external_name: id}
aws_timestreaminfluxdb_db_cluster: {crossplane: DBCluster.timestreaminfluxdb}
aws_timestreaminfluxdb_db_instance: {crossplane: DBInstance.timestreaminfluxdb}
aws_timestreamwrite_database: {crossplane: Database.timestreamwrite, external_name: name}


google_active_directory_domain: {crossplane: Domain.activedirectory, external_name: id}
google_alloydb_backup: {crossplane: Backup.alloydb, external_name: name}
google_apigee_organization: {crossplane: Organization.apigee}
google_compute_region_disk: {crossplane: RegionDisk.compute, external_name: name}
google_data_fusion_instance: {crossplane: Instance.datafusion, external_name: name}
google_dataproc_metastore_service: {crossplane: MetastoreService.dataproc, external_name: name}
google_filestore_backup: {crossplane: Backup.filestore, external_name: name}
google_filestore_snapshot: {crossplane: Snapshot.filestore, external_name: name}
google_healthcare_consent_store: {crossplane: ConsentStore.healthcare, external_name: id}
google_healthcare_dataset: {crossplane: Dataset.healthcare, external_name: id}
google_identity_platform_tenant: {crossplane: Tenant.identityplatform, external_name: id}
google_kms_crypto_key_version: {crossplane: CryptoKeyVersion.kms, external_name: id}
google_notebooks_instance: {crossplane: Instance.notebooks, external_name: name}
google_notebooks_runtime: {crossplane: Runtime.notebooks, external_name: name}
google_privateca_certificate_authority: {crossplane: CertificateAuthority.privateca, external_name: name}
google_sourcerepo_repository: {crossplane: Repository.sourcerepo, external_name: name}
google_vertex_ai_dataset: {crossplane: Dataset.vertexai, external_name: id}
google_vertex_ai_featurestore: {crossplane: Featurestore.vertexai, external_name: id}
google_vertex_ai_featurestore_entitytype: {crossplane: FeaturestoreEntitytype.vertexai, external_name: id}
google_vertex_ai_tensorboard: {crossplane: Tensorboard.vertexai}


azurerm_app_configuration: {crossplane: Configuration.appconfiguration, external_name: name}
azurerm_confidential_ledger: {crossplane: Ledger.confidentialledger, external_name: name}
azurerm_cosmosdb_cassandra_cluster: {crossplane: CassandraCluster.cosmosdb, external_name: name}
azurerm_cosmosdb_cassandra_datacenter: {crossplane: CassandraDatacenter.cosmosdb, external_name: name}
azurerm_cosmosdb_cassandra_keyspace: {crossplane: CassandraKeySpace.cosmosdb, external_name: name}
azurerm_cosmosdb_cassandra_table: {crossplane: CassandraTable.cosmosdb, external_name: name}
azurerm_cosmosdb_gremlin_database: {crossplane: GremlinDatabase.cosmosdb, external_name: name}
azurerm_cosmosdb_gremlin_graph: {crossplane: GremlinGraph.cosmosdb, external_name: name}
azurerm_cosmosdb_mongo_collection: {crossplane: MongoCollection.cosmosdb, external_name: name}
azurerm_cosmosdb_mongo_database: {crossplane: MongoDatabase.cosmosdb, external_name: name}
azurerm_cosmosdb_table: {crossplane: Table.cosmosdb, external_name: name}
azurerm_dashboard_grafana: {crossplane: Grafana.dashboard, external_name: name}
azurerm_data_protection_backup_vault: {crossplane: BackupVault.dataprotection, external_name: name}
azurerm_digital_twins_instance: {crossplane: Instance.digitaltwins, external_name: name}
azurerm_elastic_cloud_elasticsearch: {crossplane: CloudElasticsearch.elastic, external_name: name}
azurerm_fluid_relay_server: {crossplane: Server.fluidrelay, external_name: id}
azurerm_healthcare_dicom_service: {crossplane: HealthcareDICOMService.healthcareapis, external_name: name}
azurerm_healthcare_fhir_service: {crossplane: HealthcareFHIRService.healthcareapis, external_name: name}
azurerm_healthcare_service: {crossplane: HealthcareService.healthcareapis, external_name: name}
azurerm_iotcentral_application: {crossplane: Application.iotcentral, external_name: id}
azurerm_iothub: {crossplane: IOTHub.devices, external_name: name}
azurerm_key_vault_managed_hardware_security_module: {crossplane: ManagedHardwareSecurityModule.keyvault, external_name: name}
azurerm_kusto_cluster: {crossplane: Cluster.kusto, external_name: name}
azurerm_kusto_database: {crossplane: Database.kusto, external_name: name}
azurerm_machine_learning_workspace: {crossplane: Workspace.machinelearningservices, external_name: name}
azurerm_mongo_cluster: {crossplane: MongoCluster.cosmosdb}
azurerm_monitor_workspace: {crossplane: MonitorWorkspace.insights, external_name: name}
azurerm_mssql_managed_database: {crossplane: MSSQLManagedDatabase.sql, external_name: name}
azurerm_mssql_managed_instance: {crossplane: MSSQLManagedInstance.sql, external_name: name}
azurerm_netapp_snapshot: {crossplane: Snapshot.netapp, external_name: name}
azurerm_netapp_volume: {crossplane: Volume.netapp, external_name: name}
azurerm_oracle_autonomous_database: {crossplane: AutonomousDatabase.oracle, external_name: name}
azurerm_oracle_autonomous_database_backup: {crossplane: AutonomousDatabaseBackup.oracle, external_name: name}
azurerm_oracle_autonomous_database_clone_from_backup: {crossplane: AutonomousDatabaseCloneFromBackup.oracle, external_name: name}
azurerm_oracle_autonomous_database_clone_from_database: {crossplane: AutonomousDatabaseCloneFromDatabase.oracle}
azurerm_postgresql_database: {crossplane: Database.dbforpostgresql, external_name: name}
azurerm_postgresql_flexible_server_backup: {crossplane: FlexibleServerBackup.dbforpostgresql, external_name: id}
azurerm_postgresql_server: {crossplane: Server.dbforpostgresql, external_name: name}
azurerm_purview_account: {crossplane: Account.purview, external_name: name}
azurerm_search_service: {crossplane: Service.search, external_name: name}
azurerm_snapshot: {crossplane: Snapshot.compute, external_name: name}
azurerm_storage_data_lake_gen2_filesystem: {crossplane: DataLakeGen2FileSystem.storage, external_name: name}
azurerm_subscription: {crossplane: Subscription}
azurerm_synapse_sql_pool: {crossplane: SQLPool.synapse, external_name: name}
azurerm_synapse_workspace: {crossplane: Workspace.synapse, external_name: name}
