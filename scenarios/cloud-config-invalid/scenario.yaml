apiVersion: ccm-repro/v1
summary: The cloud refuses the CCM's token.
source: https://github.com/kubernetes/cloud-provider-openstack/issues/2034

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: cloud-config-invalid
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "401 Unauthorized"}
      - taintedNodes: 1
    manual:
      - run: |
          kubectl -n kube-system patch secret/cloud-credentials --patch '{"stringData": {"token": "example-token"}}'
          kubectl -n kube-system delete pods --selector app=cloud-controller-manager --wait=false

recovery:
  summary: The Secret is corrected by hand.
  controller: Deployment kube-system/cloud-controller-manager
