apiVersion: ccm-repro/v1
summary: The CCM may not read its lease, so it is Running and Ready and does nothing.
source: https://github.com/digitalocean/digitalocean-cloud-controller-manager/issues/397

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: rbac-denied
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "is forbidden: User"}
      - taintedNodes: 1
    fix: grant-permissions

recovery:
  summary: The account is granted what it lacks, in roles of its own.
  controller: Deployment kube-system/cloud-controller-manager
