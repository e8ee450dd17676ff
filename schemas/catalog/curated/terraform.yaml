# The type that is built into OpenTofu, so that there is no plugin to probe. Model-labelled.
terraform_data: {force_new: [triggers_replace], volatile: [output]}
