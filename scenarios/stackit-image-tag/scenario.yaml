apiVersion: ccm-repro/v1
summary: The CCM's tag, release-v1.34, is not in the registry.
source: https://github.com/stackitcloud/cloud-provider-stackit/issues/1162
followsReport: true
differences:
  - The cloud's endpoint is an address, as a name would need the cluster DNS that waits for the CCM.
  - The report's other two defects are already repaired.
  - The tags that the registry lists are made up.

cluster:
  nodes:
    - role: control-plane
    - role: worker
    - role: worker

cloud:
  provider: stackit
  token: example-stackit-token

images:
  - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.33.7", program: ccm}
  - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.34.1", program: ccm}
  - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.34.2", program: ccm}
  - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.35.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: image-not-found
    wait: {expect: fails-early}
    symptom:
      - event:
          of: Deployment kube-system/stackit-cloud-controller-manager
          reason: Failed
          contains: "cloud-controller-manager:release-v1.34: not found"
      - taintedNodes: 3
    inputs:
      registryMirror: true

recovery:
  summary: The newest v1.34 tag that the registry lists is used.
  controller: Deployment kube-system/stackit-cloud-controller-manager
  checks:
    - field:
        of: Deployment kube-system/stackit-cloud-controller-manager
        path: "{.spec.template.spec.containers[0].image}"
        matches: ".*/cloud-controller-manager:v1.34.2"

# STACKIT's own program has not been run with this section. docs/clouds.md says why.
real:
  differences:
    - STACKIT's IaaS API is emulated, and the controller signs in to it with a token and not a key.
    - The cloud's endpoint is an address, as a name would need the cluster DNS that waits for the CCM.
    - The report's other two defects are already repaired.
    - The registry lists only v1.34.11.
  cloud: {provider: stackit, api: stackit, token: example-stackit-token}
  images:
    - {name: "ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:v1.34.11", published: true}
  patches: real/patches.yaml
  recovery:
    summary: The newest v1.34 tag that the registry lists is used.
    controller: Deployment kube-system/stackit-cloud-controller-manager
    checks:
      - field:
          of: Deployment kube-system/stackit-cloud-controller-manager
          path: "{.spec.template.spec.containers[0].image}"
          matches: ".*/cloud-controller-manager:v1.34.11"
