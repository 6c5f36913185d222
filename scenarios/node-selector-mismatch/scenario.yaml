apiVersion: ccm-repro/v1
summary: The CCM's DaemonSet selects the master label, which nodes no longer have, so it has no pod at all.
source: https://github.com/kubernetes/cloud-provider-aws/issues/430

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: node-selector-mismatch
    wait: {expect: fails-early}
    symptom:
      - field: {of: DaemonSet kube-system/cloud-controller-manager, path: "{.status.observedGeneration} {.status.desiredNumberScheduled}", matches: 1 0}
      - taintedNodes: 1

recovery:
  summary: It selects the control-plane label that the node has.
  controller: DaemonSet kube-system/cloud-controller-manager
