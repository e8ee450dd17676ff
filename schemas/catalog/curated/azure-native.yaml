# Types of Pulumi's azure-native provider, which has no OpenTofu counterpart. docs/catalog.md
# describes the keys. Model-labelled. The fields that make up a resource's id force a replacement,
# and so do those that the provider's source or schema lists. Azure's API descriptions mark more, which the
# package does not say, so a change to another field is never certain. The provider deletes first, unless it made the name up itself.
azure-native:resources:ResourceGroup:
  deletes_first: true
  name: resourceGroupName
  scope: account
  force_new: [location, resourceGroupName]
azure-native:app:ContainerApp:
  deletes_first: true
  name: containerAppName
  scope: account
  within: [resourceGroupName]
  force_new: [containerAppName, environmentId, location, managedEnvironmentId, resourceGroupName]
azure-native:cognitiveservices:Account:
  deletes_first: true
  name: accountName
  scope: account
  within: [resourceGroupName]
  force_new: [accountName, location, resourceGroupName]
azure-native:compute:Disk:
  deletes_first: true
  name: diskName
  scope: account
  within: [resourceGroupName]
  force_new: [diskName, resourceGroupName]
azure-native:compute:VirtualMachine:
  deletes_first: true
  name: vmName
  scope: account
  within: [resourceGroupName]
  force_new: [resourceGroupName, vmName]
azure-native:containerregistry:Registry:
  deletes_first: true
  name: registryName
  scope: global
  force_new: [location, registryName, resourceGroupName]
azure-native:containerservice:ManagedCluster:
  deletes_first: true
  name: resourceName
  scope: account
  within: [resourceGroupName]
  force_new: [diskEncryptionSetID, dnsPrefix, fqdnSubdomain, linuxProfile, location, networkProfile.dnsServiceIP, networkProfile.networkPlugin, networkProfile.podCidr, networkProfile.serviceCidr, nodeResourceGroup, resourceGroupName, resourceName, windowsProfile]
azure-native:cosmosdb:DatabaseAccount:
  deletes_first: true
  name: accountName
  scope: global
  force_new: [accountName, resourceGroupName]
azure-native:dbformysql:Server:
  deletes_first: true
  name: serverName
  scope: global
  force_new: [administratorLogin, location, resourceGroupName, serverName]
azure-native:dbforpostgresql:Server:
  deletes_first: true
  name: serverName
  scope: global
  force_new: [administratorLogin, location, resourceGroupName, serverName]
azure-native:keyvault:Vault:
  deletes_first: true
  name: vaultName
  scope: global
  force_new: [resourceGroupName, vaultName]
azure-native:managedidentity:UserAssignedIdentity:
  deletes_first: true
  name: resourceName
  scope: account
  within: [resourceGroupName]
  force_new: [location, resourceGroupName, resourceName]
azure-native:network:NetworkInterface:
  deletes_first: true
  name: networkInterfaceName
  scope: account
  within: [resourceGroupName]
  force_new: [networkInterfaceName, resourceGroupName]
azure-native:network:NetworkSecurityGroup:
  deletes_first: true
  name: networkSecurityGroupName
  scope: account
  within: [resourceGroupName]
  force_new: [networkSecurityGroupName, resourceGroupName]
azure-native:network:PublicIPAddress:
  deletes_first: true
  name: publicIpAddressName
  scope: account
  within: [resourceGroupName]
  force_new: [location, publicIPAddressVersion, publicIPPrefix, publicIpAddressName, resourceGroupName, sku]
azure-native:network:Subnet:
  deletes_first: true
  name: subnetName
  scope: account
  within: [resourceGroupName, virtualNetworkName]
  force_new: [resourceGroupName, subnetName, virtualNetworkName]
azure-native:network:VirtualNetwork:
  deletes_first: true
  name: virtualNetworkName
  scope: account
  within: [resourceGroupName]
  force_new: [location, resourceGroupName, virtualNetworkName]
azure-native:operationalinsights:Workspace:
  deletes_first: true
  name: workspaceName
  scope: account
  within: [resourceGroupName]
  force_new: [location, resourceGroupName, workspaceName]
azure-native:redis:Redis:
  deletes_first: true
  name: name
  scope: global
  force_new: [name, resourceGroupName]
azure-native:servicebus:Namespace:
  deletes_first: true
  name: namespaceName
  scope: global
  force_new: [location, namespaceName, resourceGroupName]
azure-native:sql:Database:
  deletes_first: true
  name: databaseName
  scope: account
  within: [resourceGroupName, serverName]
  force_new: [catalogCollation, collation, databaseName, location, resourceGroupName, serverName]
azure-native:sql:Server:
  deletes_first: true
  name: serverName
  scope: global
  force_new: [administratorLogin, location, resourceGroupName, serverName]
azure-native:storage:BlobContainer:
  deletes_first: true
  name: containerName
  scope: account
  within: [resourceGroupName, accountName]
  force_new: [accountName, containerName, resourceGroupName]
azure-native:storage:StorageAccount:
  deletes_first: true
  name: accountName
  scope: global
  force_new: [accountName, isHnsEnabled, location, resourceGroupName]
azure-native:web:AppServicePlan:
  deletes_first: true
  name: name
  scope: account
  within: [resourceGroupName]
  force_new: [name, resourceGroupName]
azure-native:web:WebApp:
  deletes_first: true
  name: name
  scope: global
  force_new: [kind, location, name, resourceGroupName]
azure-native:authorization:RoleAssignment:
  force_new: [principalId, roleAssignmentName, scope]
azure-native:containerservice:AgentPool:
  deletes_first: true
  name: agentPoolName
  scope: account
  within: [resourceGroupName, resourceName]
  force_new: [agentPoolName, gpuInstanceProfile, resourceGroupName, resourceName, vmSize]
azure-native:cosmosdb:SqlResourceSqlContainer:
  deletes_first: true
  name: containerName
  scope: account
  within: [accountName, databaseName]
  force_new: [accountName, containerName, databaseName, resourceGroupName]
azure-native:cosmosdb:SqlResourceSqlDatabase:
  deletes_first: true
  name: databaseName
  scope: account
  within: [accountName]
  force_new: [accountName, databaseName, resourceGroupName]
azure-native:dbformysql:Database:
  deletes_first: true
  name: databaseName
  scope: account
  within: [serverName]
  force_new: [databaseName, resourceGroupName, serverName]
azure-native:dbforpostgresql:Database:
  deletes_first: true
  name: databaseName
  scope: account
  within: [serverName]
  force_new: [databaseName, resourceGroupName, serverName]
azure-native:network:PrivateEndpoint:
  deletes_first: true
  name: privateEndpointName
  scope: account
  within: [resourceGroupName]
  force_new: [privateEndpointName, resourceGroupName, subnet]
azure-native:servicebus:Queue:
  deletes_first: true
  name: queueName
  scope: account
  within: [namespaceName]
  force_new: [enablePartitioning, namespaceName, queueName, requiresDuplicateDetection, requiresSession, resourceGroupName]
azure-native:servicebus:Topic:
  deletes_first: true
  name: topicName
  scope: account
  within: [namespaceName]
  force_new: [enablePartitioning, namespaceName, requiresDuplicateDetection, resourceGroupName, topicName]
azure-native:storage:FileShare:
  deletes_first: true
  name: shareName
  scope: account
  within: [accountName]
  force_new: [accountName, enabledProtocols, resourceGroupName, shareName]
azure-native:storage:Table:
  deletes_first: true
  name: tableName
  scope: account
  within: [accountName]
  force_new: [accountName, resourceGroupName, tableName]
