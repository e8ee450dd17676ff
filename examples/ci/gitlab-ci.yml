# Add to .gitlab-ci.yml, and set IAC_ADVISOR_REPOSITORY to the URL of your copy of iac-advisor.
iac-advisor:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - git clone --depth 1 -- "$IAC_ADVISOR_REPOSITORY" /tmp/iac-advisor
    - CGO_ENABLED=0 go install -C /tmp/iac-advisor ./cmd/iac-advisor
  script:
    - >-
      iac-advisor check
      --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --config-from "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --output gitlab=code-quality.json --output junit=junit.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml
