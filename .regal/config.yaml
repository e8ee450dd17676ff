rules:
  idiomatic:
    # The host asks each rule's package for its findings, so there is no entry point to mark.
    no-defined-entrypoint:
      level: ignore
    # OPA builds a comprehension once, but evaluates a rule again for each key that is asked for.
    prefer-set-or-object-rule:
      level: ignore
  imports:
    # Regal does not read the examples' data.yaml.
    unresolved-reference:
      level: error
      except-paths: ["data.settings.*"]
  # A test's helper function builds the input from a fixture, and runs the rule with it.
  performance:
    with-outside-test-context:
      level: error
      ignore:
        files: ["*_test.rego"]
  style:
    external-reference:
      level: error
      max-allowed: 4
      ignore:
        files: ["*_test.rego"]
