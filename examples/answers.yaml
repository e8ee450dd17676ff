# What no scan can know about each part of the estate. docs/report.md explains the keys.
groups:
  - name: network
    paths: [foundation/network]
    changed_by: one-team
    plan_review: required
    drift: detected
    production_cluster: true
    needs_program_logic: false
    configures_hosts: false

  - name: team-databases
    paths: [foundation/databases]
    changed_by: many-teams
    plan_review: optional
    drift: detected
    production_cluster: true
    needs_program_logic: false
    configures_hosts: false

  - name: checkout
    paths: [service]
    changed_by: one-team
    plan_review: required
    drift: reverted
    production_cluster: true
    needs_program_logic: true
    configures_hosts: false
    languages: [typescript]

  - name: apps
    paths: [platform]
    changed_by: many-teams
    plan_review: optional
    drift: reverted
    production_cluster: true
    needs_program_logic: false
    configures_hosts: false

  # Planned, so it has no paths yet.
  - name: partner-sandboxes
    changed_by: product
    languages: [python]
    providers: [aws]
