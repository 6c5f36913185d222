apiVersion: ccm-repro/v1
summary: The CCM requests more CPU than the node has.
source: https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/311
differences:
  - The request is too large, where in the report the node was too small.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: insufficient-resources
    wait: {expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: FailedScheduling, contains: "Insufficient cpu"}
      - taintedNodes: 1
    fix: lower-requests

recovery:
  summary: The request is lowered to what fits.
  controller: Deployment kube-system/cloud-controller-manager
