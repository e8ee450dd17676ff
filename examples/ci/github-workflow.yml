# Copy to .github/workflows/iac-advisor.yml, and point `uses` at your copy of iac-advisor.
name: iac-advisor

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false

      # Pulumi programs run on their own SDKs, so install them here, such as with:
      #   npm ci --ignore-scripts --prefix service

      - uses: your-org/iac-advisor@main
        with:
          fail-on: error
          strict: true
          # Set this to true to download the remote modules, which are otherwise gaps.
          fetch: false
