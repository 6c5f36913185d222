apiVersion: ccm-repro/v1
summary: The CCM looks the cloud up in cluster DNS, whose pods wait for the CCM.
source: https://github.com/kubernetes/cloud-provider-openstack/issues/2611

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: dns-deadlock
    wait: {expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "lookup api.cloud.test"}
      - taintedNodes: 1
      - pendingPods: 2

recovery:
  summary: It uses the node's resolver.
  controller: Deployment kube-system/cloud-controller-manager
