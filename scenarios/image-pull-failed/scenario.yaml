apiVersion: ccm-repro/v1
summary: The node's mirror of the CCM's registry refuses connections.

cluster:
  nodes:
    - role: control-plane
      files:
        /etc/containerd/certs.d/registry.example.test/hosts.toml: hosts.toml

cloud:
  provider: example
  token: example-token

images:
  - {name: "registry.example.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: image-pull-failed
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: Failed, contains: "connection refused"}
      - taintedNodes: 1
    manual:
      - run: |
          rm -r /etc/containerd/certs.d/registry.example.test
          kubectl -n kube-system delete pods --selector app=cloud-controller-manager --wait=false

recovery:
  summary: The mirror's entry is removed from the node by hand.
  controller: Deployment kube-system/cloud-controller-manager
