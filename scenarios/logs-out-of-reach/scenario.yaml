apiVersion: ccm-repro/v1
summary: The kubelet has no --node-ip, so the API server cannot fetch the log of the crashing CCM.

cluster:
  nodes:
    - role: control-plane
      kubeletArgs: {node-ip: ""}

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: controller-crashing
    symptom:
      - pod: {of: Deployment kube-system/cloud-controller-manager, path: "{.status.containerStatuses[0].lastState.terminated.exitCode}", matches: "1"}
      - field: {of: Node node-1, path: "{.status.addresses[*].type}", matches: Hostname}
      - taintedNodes: 1
  - cause: unknown-flag
    wait: {expect: fails-early}
    symptom:
      - pod:
          of: Deployment kube-system/cloud-controller-manager
          path: "{.status.containerStatuses[0].lastState.terminated.message}"
          matches: "(?s).*unknown flag: --port.*"
      - field: {of: Node node-1, path: "{.status.addresses[*].type}", matches: Hostname}
      - taintedNodes: 1

recovery:
  summary: The kubelet puts the log's end in the pod's status, and the flag that it names is dropped.
  controller: Deployment kube-system/cloud-controller-manager
