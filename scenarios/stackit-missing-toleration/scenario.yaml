apiVersion: ccm-repro/v1
summary: The CCM has no tolerations, so the taint that it should remove keeps it Pending.
source: https://github.com/stackitcloud/cloud-provider-stackit/pull/1517
followsReport: true
differences:
  - The cloud's endpoint is an address, as a name would need the cluster DNS that waits for the CCM.
  - The report's other two defects are already repaired.

cluster:
  nodes:
    - role: control-plane
    - role: worker
    - role: worker

cloud:
  provider: stackit
  token: example-stackit-token

images:
  - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.34.2", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: missing-toleration
    wait: {expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/stackit-cloud-controller-manager, reason: FailedScheduling}
      - field: {of: Node node-2, path: "{.spec.taints[*].key}", matches: node.cloudprovider.kubernetes.io/uninitialized}
      - taintedNodes: 3
      - pendingPods: 4

recovery:
  summary: That one taint is tolerated, and no other.
  controller: Deployment kube-system/stackit-cloud-controller-manager
  checks:
    - field:
        of: Deployment kube-system/stackit-cloud-controller-manager
        path: "{range .spec.template.spec.tolerations[*]}{.key} {.operator} {.effect};{end}"
        matches: node.cloudprovider.kubernetes.io/uninitialized Exists NoSchedule;

# STACKIT's own program has not been run with this section. docs/clouds.md says why.
real:
  differences:
    - STACKIT's IaaS API is emulated, and the controller signs in to it with a token and not a key.
    - The cloud's endpoint is an address, as a name would need the cluster DNS that waits for the CCM.
    - The report's other two defects are already repaired.
  cloud: {provider: stackit, api: stackit, token: example-stackit-token}
  images:
    - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.34.11", published: true}
  patches: real/patches.yaml
