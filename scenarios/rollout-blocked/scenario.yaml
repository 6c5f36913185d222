apiVersion: ccm-repro/v1
summary: A corrected CCM is applied, and the old pod's host port keeps it off the only node.
source: https://github.com/harvester/harvester/issues/5348

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml
  - await:
      pod: {of: Deployment kube-system/cloud-controller-manager, path: "{.spec.nodeName}", matches: node-1}
  - run: |
      kubectl -n kube-system patch deployment/cloud-controller-manager --type json --patch '[{"op": "remove", "path": "/spec/template/spec/containers/0/args/2"}]'

faults:
  - cause: rollout-blocked
    wait: {expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: FailedScheduling, contains: "didn't have free ports"}
      - taintedNodes: 1

recovery:
  summary: The rollout may take the old pod down first.
  controller: Deployment kube-system/cloud-controller-manager
