# Add to .gitlab-ci.yml, and set IAC_ADVISOR_REPOSITORY to the URL of your copy of iac-advisor.
iac-advisor:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    # Set this to "true" to download the remote modules, which are otherwise gaps.
    IAC_ADVISOR_FETCH: "false"
  cache:
    key: iac-advisor-downloads
    paths: [.iac-advisor-cache]
    when: always
  before_script:
    - git clone --depth 1 -- "$IAC_ADVISOR_REPOSITORY" /tmp/iac-advisor
    - CGO_ENABLED=0 go install -C /tmp/iac-advisor ./cmd/iac-advisor
  script:
    - |
      if [ "$IAC_ADVISOR_FETCH" = true ]; then
        # GitLab caches only what lies in the checkout, where a merge request could commit its own downloads.
        if [ -n "$(git ls-files .iac-advisor-cache)" ]; then echo ".iac-advisor-cache must not be committed"; exit 2; fi
        export IAC_ADVISOR_CACHE_DIR="$PWD/.iac-advisor-cache"
        iac-advisor fetch --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --config-from "$CI_MERGE_REQUEST_DIFF_BASE_SHA" || [ $? = 3 ]
      fi
    - >-
      iac-advisor check
      --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --config-from "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --output gitlab=code-quality.json --output junit=junit.xml
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml
