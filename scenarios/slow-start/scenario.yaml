apiVersion: ccm-repro/v1
summary: A sound CCM restarts once and then needs 30 s to sign in.

cloud:
  provider: example
  token: example-token
  refusedSignIns: 1
  signInDelay: 30s

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

recovery:
  summary: Nothing needs fixing, and no cause may be found on the way.
  controller: Deployment kube-system/cloud-controller-manager
  checks:
    - pod: {of: Deployment kube-system/cloud-controller-manager, path: "{.status.containerStatuses[0].restartCount}", matches: "1"}
