# The physical names of common types of Pulumi's aws-native provider. The package itself says which
# fields replace. docs/catalog.md describes the keys. Model-labelled.
aws-native:dynamodb:Table: {name: tableName, scope: region}
aws-native:ecr:Repository: {name: repositoryName, scope: region}
aws-native:ecs:Cluster: {name: clusterName, scope: region}
aws-native:eks:Cluster: {name: name, scope: region}
aws-native:iam:Role: {name: roleName, scope: account}
aws-native:kinesis:Stream: {name: name, scope: region}
aws-native:lambda:Function: {name: functionName, scope: region}
aws-native:logs:LogGroup: {name: logGroupName, scope: region}
aws-native:rds:DbCluster: {name: dbClusterIdentifier, scope: region}
aws-native:rds:DbInstance: {name: dbInstanceIdentifier, scope: region}
aws-native:s3:Bucket: {name: bucketName, scope: global}
aws-native:secretsmanager:Secret: {name: name, scope: region}
aws-native:sqs:Queue: {name: queueName, scope: region}
