apiVersion: ccm-repro/v1
summary: The CCM's image is published for another architecture only.
source: https://github.com/apache/cloudstack-kubernetes-provider/issues/80
differences:
  - The pull fails on the image's index, before anything could end with exec format error.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm, architecture: s390x}
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.1", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: image-wrong-architecture
    wait: {expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: Failed, contains: "no match for platform"}
      - taintedNodes: 1
    inputs:
      image: ccm-repro.test/example/cloud-controller-manager:v1.0.1

recovery:
  summary: The operator names an image that has the node's architecture.
  controller: Deployment kube-system/cloud-controller-manager
