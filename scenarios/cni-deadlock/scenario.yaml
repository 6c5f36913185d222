apiVersion: ccm-repro/v1
summary: The CCM needs the pod network, and the CNI does not tolerate the taint.
source: https://github.com/mysticaltech/terraform-hcloud-kube-hetzner/issues/1879

cluster:
  cni: none

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}
  - {name: "ccm-repro.test/example/cni:v1.0.0", program: cni}

install:
  - apply: cni.yaml
  - apply: ccm.yaml

faults:
  - cause: cni-deadlock
    wait: {expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: FailedScheduling}
      - field: {of: DaemonSet kube-system/cni, path: "{.status.observedGeneration} {.status.desiredNumberScheduled}", matches: 1 0}
      - taintedNodes: 1

recovery:
  summary: The CCM moves to the host's network, and tolerates a node that is not Ready.
  controller: Deployment kube-system/cloud-controller-manager
