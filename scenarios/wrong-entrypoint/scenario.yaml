apiVersion: ccm-repro/v1
summary: The manifest's command is a path that this image does not have.
source: https://github.com/kubernetes/kops/issues/17347
differences:
  - The wrong program is absent, where in the report it ran and rejected a flag.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: wrong-entrypoint
    wait: {expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: Failed, contains: "no such file or directory"}
      - taintedNodes: 1
    inputs: {registryMirror: true}

recovery:
  summary: The container runs the entrypoint that its image declares.
  controller: Deployment kube-system/cloud-controller-manager
