apiVersion: ccm-repro/v1
summary: As on Azure, the CCM has the node controller off, and a node manager initialises the node.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}
  - {name: "ccm-repro.test/example/cloud-node-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

recovery:
  summary: Nothing needs fixing, and no cause may be found.
  controller: DaemonSet kube-system/cloud-node-manager
