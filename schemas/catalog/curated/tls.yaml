# Types of the tls provider. docs/catalog.md describes the keys. Model-labelled.
tls_cert_request: {}
tls_locally_signed_cert: {}
tls_private_key: {}
tls_self_signed_cert: {}
