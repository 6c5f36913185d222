apiVersion: ccm-repro/v1
summary: The CCM exits on --port, which k8s.io/cloud-provider has removed.
source: https://github.com/kubernetes-sigs/cloud-provider-azure/issues/3993

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: unknown-flag
    wait: {expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "unknown flag: --port"}
      - taintedNodes: 1

recovery:
  summary: The flag is dropped.
  controller: Deployment kube-system/cloud-controller-manager
