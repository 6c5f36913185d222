apiVersion: ccm-repro/v1
summary: The CCM panics on a lease that is shorter than its renew deadline, which no rule knows.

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
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "leaseDuration must be greater than renewDeadline"}
      - taintedNodes: 1
    manual:
      - run: |
          kubectl -n kube-system patch deployment/cloud-controller-manager --type json --patch '[{"op": "remove", "path": "/spec/template/spec/containers/0/args/1"}]'

recovery:
  summary: The flag is removed by hand.
  controller: Deployment kube-system/cloud-controller-manager
