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
    manual:
      - run: |
          grep --recursive --quiet "unknown flag: --port" /var/log/pods/kube-system_cloud-controller-manager-*
          kubectl -n kube-system patch deployment/cloud-controller-manager --type json --patch '[{"op": "remove", "path": "/spec/template/spec/containers/0/args/2"}]'

recovery:
  summary: The log is read on the node, and the flag that it names is removed by hand.
  controller: Deployment kube-system/cloud-controller-manager
