apiVersion: ccm-repro/v1
summary: The cloud refuses the CCM's token.
source: https://github.com/kubernetes/cloud-provider-openstack/issues/2034

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: cloud-config-invalid
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "401 Unauthorized"}
      - taintedNodes: 1
    inputs: {cloudConfig: token}

recovery:
  summary: The CCM takes the right token from a new Secret.
  controller: Deployment kube-system/cloud-controller-manager
