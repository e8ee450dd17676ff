# The rules read this as data.settings.
settings:
  # In lower case, as Google's labels must be. The rule takes any case.
  required_tags: [owner, cost-center]
  approved_regions: [eu-west-1, eu-central-1, europe-west1, eu, westeurope]
  # The ports that may be open to every address.
  public_ports: [80, 443]
