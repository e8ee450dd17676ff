# Types of Pulumi's azure-native provider, which has no OpenTofu counterpart. docs/catalog.md
# describes the keys. Model-labelled. The fields that make up a resource's id force a replacement;
# the package does not say which others do, so a change to one of those is never certain.
azure-native:resources:ResourceGroup:
  name: resourceGroupName
  scope: account
  force_new: [resourceGroupName]
azure-native:app:ContainerApp:
  name: containerAppName
  scope: account
  within: [resourceGroupName]
  force_new: [containerAppName, resourceGroupName]
azure-native:cognitiveservices:Account:
  name: accountName
  scope: account
  within: [resourceGroupName]
  force_new: [accountName, resourceGroupName]
azure-native:compute:Disk:
  name: diskName
  scope: account
  within: [resourceGroupName]
  holds_data: true
  force_new: [diskName, resourceGroupName]
azure-native:compute:VirtualMachine:
  name: vmName
  scope: account
  within: [resourceGroupName]
  force_new: [resourceGroupName, vmName]
azure-native:containerregistry:Registry:
  name: registryName
  scope: global
  holds_data: true
  force_new: [registryName, resourceGroupName]
azure-native:containerservice:ManagedCluster:
  name: resourceName
  scope: account
  within: [resourceGroupName]
  force_new: [resourceGroupName, resourceName]
azure-native:cosmosdb:DatabaseAccount:
  name: accountName
  scope: global
  holds_data: true
  force_new: [accountName, resourceGroupName]
azure-native:dbformysql:Server:
  name: serverName
  scope: global
  holds_data: true
  force_new: [resourceGroupName, serverName]
azure-native:dbforpostgresql:Server:
  name: serverName
  scope: global
  holds_data: true
  force_new: [resourceGroupName, serverName]
azure-native:keyvault:Vault:
  name: vaultName
  scope: global
  holds_data: true
  force_new: [resourceGroupName, vaultName]
azure-native:managedidentity:UserAssignedIdentity:
  name: resourceName
  scope: account
  within: [resourceGroupName]
  force_new: [resourceGroupName, resourceName]
azure-native:network:NetworkInterface:
  name: networkInterfaceName
  scope: account
  within: [resourceGroupName]
  force_new: [networkInterfaceName, resourceGroupName]
azure-native:network:NetworkSecurityGroup:
  name: networkSecurityGroupName
  scope: account
  within: [resourceGroupName]
  force_new: [networkSecurityGroupName, resourceGroupName]
azure-native:network:PublicIPAddress:
  name: publicIpAddressName
  scope: account
  within: [resourceGroupName]
  force_new: [publicIpAddressName, resourceGroupName]
azure-native:network:Subnet:
  name: subnetName
  scope: account
  within: [resourceGroupName, virtualNetworkName]
  force_new: [resourceGroupName, subnetName, virtualNetworkName]
azure-native:network:VirtualNetwork:
  name: virtualNetworkName
  scope: account
  within: [resourceGroupName]
  force_new: [resourceGroupName, virtualNetworkName]
azure-native:operationalinsights:Workspace:
  name: workspaceName
  scope: account
  within: [resourceGroupName]
  holds_data: true
  force_new: [resourceGroupName, workspaceName]
azure-native:redis:Redis:
  name: name
  scope: global
  force_new: [name, resourceGroupName]
azure-native:servicebus:Namespace:
  name: namespaceName
  scope: global
  force_new: [namespaceName, resourceGroupName]
azure-native:sql:Database:
  name: databaseName
  scope: account
  within: [resourceGroupName, serverName]
  holds_data: true
  force_new: [databaseName, resourceGroupName, serverName]
azure-native:sql:Server:
  name: serverName
  scope: global
  holds_data: true
  force_new: [resourceGroupName, serverName]
azure-native:storage:BlobContainer:
  name: containerName
  scope: account
  within: [resourceGroupName, accountName]
  holds_data: true
  force_new: [accountName, containerName, resourceGroupName]
azure-native:storage:StorageAccount:
  name: accountName
  scope: global
  holds_data: true
  force_new: [accountName, resourceGroupName]
azure-native:web:AppServicePlan:
  name: name
  scope: account
  within: [resourceGroupName]
  force_new: [name, resourceGroupName]
azure-native:web:WebApp:
  name: name
  scope: global
  force_new: [name, resourceGroupName]
