# For an estate that outgrows one machine. Copy to .github/workflows/iac-advisor.yml, set CLONE,
# and make the job "verdict" the required check.
name: iac-advisor

on: pull_request

permissions:
  contents: read

env:
  CLONE: https://github.com/your-org/iac-advisor
  BASE: ${{ github.event.pull_request.base.sha }}
  SHARDS: 8

defaults:
  run:
    shell: bash

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      shards: ${{ steps.list.outputs.shards }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: |
          git clone --depth 1 "$CLONE" "$RUNNER_TEMP/source"
          cd "$RUNNER_TEMP/source"
          CGO_ENABLED=0 go build -o "$RUNNER_TEMP/iac-advisor" ./cmd/iac-advisor
      - uses: actions/upload-artifact@v4
        with:
          name: binary
          path: ${{ runner.temp }}/iac-advisor
      - id: list
        run: |
          shards=$("$RUNNER_TEMP/iac-advisor" projects --base "$BASE" --config-from "$BASE" --affected --format json |
            jq -c --argjson n "$SHARDS" '[.projects[].path] | unique | to_entries | group_by(.key % $n) | map({paths: map("./" + .value)})')
          echo "shards=$shards" >> "$GITHUB_OUTPUT"

  check:
    needs: list
    if: needs.list.outputs.shards != '[]'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.list.outputs.shards) }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: binary
          path: ${{ runner.temp }}
      - id: check
        env:
          SHARD: ${{ toJSON(matrix.shard) }}
          INDEX: ${{ strategy.job-index }}
        run: |
          chmod +x "$RUNNER_TEMP/iac-advisor"
          mapfile -t paths < <(jq -r '.paths[]' <<< "$SHARD")
          "$RUNNER_TEMP/iac-advisor" check --base "$BASE" --config-from "$BASE" --affected \
            --format github --output "json=$RUNNER_TEMP/results/$INDEX.json" "${paths[@]}"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: result-${{ strategy.job-index }}
          path: ${{ runner.temp }}/results

  verdict:
    needs: [list, check]
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: result-*
          merge-multiple: true
          path: ${{ runner.temp }}/results
      - id: verdict
        env:
          LIST: ${{ needs.list.result }}
          CHECK: ${{ needs.check.result }}
        run: |
          shopt -s nullglob
          jq -rs '[.[].findings[] | select(.new)] | unique_by([.project, .tool, .fingerprint])[]
            | "\(.severity)[\(.rule)] \(.location.file):\(.location.line)"' "$RUNNER_TEMP"/results/*.json < /dev/null
          [[ $LIST == success && ($CHECK == success || $CHECK == skipped) ]]
