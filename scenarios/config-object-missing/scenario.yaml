apiVersion: ccm-repro/v1
summary: The Secret with the CCM's token was never created.
source: https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/30

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: config-object-missing
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: Failed, contains: 'secret "cloud-credentials" not found'}
      - taintedNodes: 1
    inputs:
      cloudConfig: token

recovery:
  summary: The Secret is created from the operator's token.
  controller: Deployment kube-system/cloud-controller-manager
