# Types of the random provider. docs/catalog.md describes the keys. Model-labelled.
# They are imported by their value, which is a secret or is not in the id.
random_bytes: {import_id: composite}
random_id: {import_id: composite}
random_integer: {import_id: "{result},{min},{max}"}
random_password: {import_id: composite}
random_pet: {import_id: none}
random_shuffle: {import_id: none}
random_string: {}
random_uuid: {}
random_uuid4: {}
random_uuid7: {}
