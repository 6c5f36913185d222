apiVersion: ccm-repro/v1
summary: Something on the node holds 10258, so the CCM exits.
source: https://github.com/k3s-io/cluster-api-k3s/issues/20
differences:
  - A systemd socket holds the port, not the controller that k3s has built in.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - run: systemd-run --unit=built-in --socket-property=ListenStream=10258 sleep infinity
  - apply: ccm.yaml

faults:
  - cause: port-in-use
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "10258: bind: address already in use"}
      - taintedNodes: 1
    manual:
      - run: |
          systemctl stop built-in.socket
          kubectl -n kube-system delete pods --selector app=cloud-controller-manager --wait=false

recovery:
  summary: What holds the port is stopped by hand.
  controller: Deployment kube-system/cloud-controller-manager
