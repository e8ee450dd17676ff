# Types of the random provider. docs/catalog.md describes the keys. Model-labelled.
# They are imported by their value, which is a secret or is not in the id.
random_bytes: {}
random_id: {}
random_integer: {}
random_password: {}
random_pet: {}
random_shuffle: {}
random_string: {}
random_uuid: {}
random_uuid4: {}
random_uuid7: {}
