apiVersion: ccm-repro/v1
summary: The CCM runs with only its load-balancer controller, and the taint stays.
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
  - cause: node-controller-disabled
    wait: {expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/stackit-cloud-controller-manager, contains: '"cloud-node-controller" is disabled'}
      - taintedNodes: 3

recovery:
  summary: The node controller is added to --controllers, and the others stay as they were.
  controller: Deployment kube-system/stackit-cloud-controller-manager
  checks:
    - field:
        of: Deployment kube-system/stackit-cloud-controller-manager
        path: "{.spec.template.spec.containers[0].args[3]}"
        matches: --controllers=service-lb-controller,cloud-node-controller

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
