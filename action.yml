name: repro
description: Check a cloud controller manager's manifests, boot them on nodes that still have the cloud's taint, or diagnose an issue.

inputs:
  command:
    description: "'check' or 'diagnose', which need no cluster, or 'run', which boots kind."
    default: check
  manifests:
    description: Files, folders, kustomizations or Helm charts, one a line. Globs are not expanded.
  scenarios:
    description: "For run: built-in scenarios or folders, one a line."
  profile:
    description: Whose fresh nodes to use, which is kubeadm, k3s, rke2, talos, rke2-split, cluster-api or the path of a file.
  values:
    description: A chart's values files, one a line.
  set:
    description: A chart's values, one KEY=VALUE a line.
  strict:
    description: "For check: fail on warnings too."
    default: "false"
  ignore:
    description: "For check: ids of causes to ignore, one a line."
  cloud-provider-version:
    description: The version of k8s.io/cloud-provider that the controller is built with.
  check-images:
    description: "For check: ask the registries whether each image exists."
    default: "false"
  kubernetes:
    description: "For run: the clusters' Kubernetes version."
  images:
    description: "For run: real images in place of stand-ins, one NAME=SOURCE a line."
  shard:
    description: "For run: this job's part of the scenarios, as I/N."
  parallel:
    description: "For run: how many clusters to run at a time."
  junit:
    description: "For run: a JUnit file to write."
  sarif:
    description: "For check: a SARIF file to write, also when the check fails."
  files:
    description: "For diagnose: files, folders or archives, one a line. The default is the body of the issue that started the workflow."
  signatures:
    description: "For diagnose: files of further wordings, one a line."
  args:
    description: "For check and run: further arguments, one a line, such as --all."

outputs:
  found:
    description: "For diagnose: true if there is a cause or a quoted error, and otherwise false."
    value: ${{ steps.repro.outputs.found }}
  markdown:
    description: "For diagnose: the path of a file with the verdict in Markdown, if found is true."
    value: ${{ steps.repro.outputs.markdown }}
  status:
    description: "For diagnose: healthy, broken, converging, inconclusive or unreadable."
    value: ${{ steps.repro.outputs.status }}
  cause:
    description: "For diagnose: the id of the cause to fix first, if the status is broken."
    value: ${{ steps.repro.outputs.cause }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        REPRO_SOURCE: ${{ github.action_path }}
      run: '"$REPRO_SOURCE/hack/action" save-toolchain'
    # The newest patch release of go.mod's Go. This action's own cache cannot hash a go.sum outside the workspace.
    - uses: actions/setup-go@v7
      with:
        go-version: "1.26"
        check-latest: true
        cache: false
    - shell: bash
      env:
        REPRO_SOURCE: ${{ github.action_path }}
      run: '"$REPRO_SOURCE/hack/action" restore-toolchain'
    - id: cache
      shell: bash
      env:
        REPRO_SOURCE: ${{ github.action_path }}
      run: '"$REPRO_SOURCE/hack/action" cache-key'
    - if: steps.cache.outputs.key != ''
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/ccm-repro/go
        # Only a job that boots a cluster builds the stand-ins.
        key: ccm-repro-${{ steps.cache.outputs.key }}-${{ github.job }}-${{ inputs.command }}
        restore-keys: ccm-repro-${{ steps.cache.outputs.key }}-
    - shell: bash
      env:
        REPRO_SOURCE: ${{ github.action_path }}
      run: '"$REPRO_SOURCE/hack/action" build'
    - id: repro
      shell: bash
      env:
        REPRO_SOURCE: ${{ github.action_path }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_MANIFESTS: ${{ inputs.manifests }}
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_VALUES: ${{ inputs.values }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_CLOUD_PROVIDER_VERSION: ${{ inputs.cloud-provider-version }}
        INPUT_CHECK_IMAGES: ${{ inputs.check-images }}
        INPUT_KUBERNETES: ${{ inputs.kubernetes }}
        INPUT_IMAGES: ${{ inputs.images }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_PARALLEL: ${{ inputs.parallel }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_SIGNATURES: ${{ inputs.signatures }}
        INPUT_ARGS: ${{ inputs.args }}
      run: '"$REPRO_SOURCE/hack/action" repro'
