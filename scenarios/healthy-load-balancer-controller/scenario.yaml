apiVersion: ccm-repro/v1
summary: A controller for load balancers alone waits beside a sound CCM.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

recovery:
  summary: Nothing needs fixing, and no cause may be found.
  controller: Deployment kube-system/cloud-controller-manager
  checks:
    - cloud: {path: "{.loadBalancers.default-ingress.targets[*]}", matches: node-1}
