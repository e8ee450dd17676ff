name: iac-advisor
description: Check what a pull request would do in OpenTofu, Terraform, Pulumi and Crossplane, with no credentials.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: The files and folders to check, one a line. The default is all of the working directory.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  base:
    description: >-
      The revision to compare with, and to take the configuration, the baseline and the policies from.
      The default is the base of the pull request or merge group. With none, every finding counts.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: The lowest severity that fails the step, which is error, warning or info.
    default: error
  strict:
    description: Whether a new gap fails the step.
    default: "false"
  no-exec:
    description: Whether to leave Pulumi programs and functions in KCL and Python unrun, which makes each a gap.
    default: "false"
  require-isolation:
    description: Whether to refuse to run a program that cannot be cut off from the network.
    default: "false"
  fetch:
    description: Whether to download the remote modules first, and keep them in the Actions cache.
    default: "false"
  allow-hosts:
    description: The hosts that fetch may ask beyond the public registries and those that the base names, one a line.
    default: ""
  sarif-file:
    description: A file to write SARIF to.
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -name .git -prune -o -type f -print | LC_ALL=C sort | tar -cf - -T - | tar -xOf - | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/iac-advisor-bin
        key: iac-advisor-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - name: Install Go
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/iac-advisor-bin/" ./cmd/iac-advisor

    # The binary is saved before any of the repository's programs could change it.
    - name: Save the binary
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/iac-advisor-bin
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Restore the downloads
      id: downloads
      if: inputs.fetch == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/iac-advisor-cache
        key: iac-advisor-downloads-${{ hashFiles('**/*.tf', '**/*.tofu', '**/*.tfvars', '**/*.hcl', '**/*.yaml', '**/*.yml', '**/kcl.mod') }}
        restore-keys: iac-advisor-downloads-

    - name: Fetch
      if: inputs.fetch == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ALLOW_HOSTS: ${{ inputs.allow-hosts }}
      run: |
        args=()
        if [ -n "$INPUT_BASE" ]; then
          args+=("--base=$INPUT_BASE" "--config-from=$INPUT_BASE")
        fi
        while read -r host; do
          if [ -n "$host" ]; then args+=("--allow-host=$host"); fi
        done <<< "$INPUT_ALLOW_HOSTS"
        args+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then args+=("$path"); fi
        done <<< "$INPUT_PATHS"
        export IAC_ADVISOR_CACHE_DIR="$RUNNER_TEMP/iac-advisor-cache"
        "$RUNNER_TEMP/iac-advisor-bin/iac-advisor" fetch "${args[@]}" ||
          echo "::warning::Not everything was downloaded. The check reports what is missing as gaps."

    # The downloads too are saved before any program runs.
    - name: Save the downloads
      if: inputs.fetch == 'true' && steps.downloads.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/iac-advisor-cache
        key: ${{ steps.downloads.outputs.cache-primary-key }}

    # An environment of their own keeps their protobuf from that of Pulumi programs. With -I, no file
    # of the repository can pass for a module of Python's.
    - name: Install the runtimes of Crossplane functions
      if: inputs.no-exec != 'true'
      shell: bash
      run: |
        pattern='krm\.kcl\.dev|python\.fn\.crossplane\.io|dev\.(upbound|crossplane)\.io|pkg\.crossplane\.io'
        if [ -n "${IAC_ADVISOR_PYTHON:-}" ] || ! grep -rqIE --exclude-dir=.git --exclude-dir=node_modules "$pattern" .; then
          exit 0
        fi
        cd "$RUNNER_TEMP"
        python=$RUNNER_TEMP/iac-advisor-python/bin/python
        if [ "$RUNNER_OS" = Windows ]; then python=$RUNNER_TEMP/iac-advisor-python/Scripts/python.exe; fi
        if python3 -I -m venv iac-advisor-python &&
          "$python" -I -m pip install --quiet --only-binary :all: 'kcl-lib==0.13.*' 'crossplane-function-sdk-python==0.15.*'; then
          echo "IAC_ADVISOR_PYTHON=$python" >> "$GITHUB_ENV"
        else
          echo "::warning::The runtimes of KCL and Python functions were not installed; they need Python 3.11 or later."
        fi

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_NO_EXEC: ${{ inputs.no-exec }}
        INPUT_REQUIRE_ISOLATION: ${{ inputs.require-isolation }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        if [ "$INPUT_FETCH" = true ]; then
          export IAC_ADVISOR_CACHE_DIR="$RUNNER_TEMP/iac-advisor-cache"
        fi
        args=(--format=github "--fail-on=$INPUT_FAIL_ON" "--strict=$INPUT_STRICT")
        args+=("--no-exec=$INPUT_NO_EXEC" "--require-isolation=$INPUT_REQUIRE_ISOLATION")
        if [ -n "$INPUT_BASE" ]; then
          if ! git rev-parse --verify --quiet --end-of-options "$INPUT_BASE^{commit}" > /dev/null; then
            echo "::error::The base revision is not in this clone. Give actions/checkout fetch-depth: 0."
            exit 2
          fi
          args+=("--base=$INPUT_BASE" "--config-from=$INPUT_BASE")
        fi
        if [ -n "$INPUT_SARIF_FILE" ]; then
          args+=("--output=sarif=$INPUT_SARIF_FILE")
        fi
        args+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then args+=("$path"); fi
        done <<< "$INPUT_PATHS"
        "$RUNNER_TEMP/iac-advisor-bin/iac-advisor" check "${args[@]}"
