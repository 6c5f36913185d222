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
    manual:
      - apply: ccm.yaml

recovery:
  summary: The CCM is installed by hand.
  controller: Deployment kube-system/cloud-controller-manager
