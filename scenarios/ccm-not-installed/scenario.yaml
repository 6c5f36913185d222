apiVersion: ccm-repro/v1
summary: The kubelet is external, and nobody installed a CCM.
source: https://github.com/harvester/harvester/issues/1628

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

faults:
  - cause: ccm-not-installed
    symptom:
      - taintedNodes: 1
      - pendingPods: 2
    inputs: {manifests: ccm.yaml}
    fix: install-manifests

recovery:
  summary: The operator's manifests are checked and installed.
  controller: Deployment kube-system/cloud-controller-manager
