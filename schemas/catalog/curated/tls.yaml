# Types of the tls provider. docs/catalog.md describes the keys. Model-labelled.
tls_cert_request: {import_id: none}
tls_locally_signed_cert: {import_id: none}
tls_private_key: {import_id: none}
tls_self_signed_cert: {import_id: none}
