# A project is evaluated whole, so the hooks take no file names.
- id: iac-advisor
  name: iac-advisor
  description: Check OpenTofu, Terraform, Pulumi and Crossplane projects. Builds iac-advisor from source.
  language: golang
  entry: iac-advisor check
  pass_filenames: false
  files: &sources (\.(tf|tofu|tfvars|tftpl|tfstate|hcl|json|ya?ml|tmpl|gotmpl|rego|[cm]?[jt]s|py)|(^|/)Kustomization)$

- id: iac-advisor-system
  name: iac-advisor
  description: The same check, with the iac-advisor that is on PATH.
  language: system
  entry: iac-advisor check
  pass_filenames: false
  files: *sources
