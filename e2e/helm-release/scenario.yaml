# helm_test.go keeps this cluster, and installs the chart beside this file with the real helm, which no node has.
apiVersion: ccm-repro/v1
summary: The cluster waits for a CCM that Helm is to install.

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

faults:
  - cause: ccm-not-installed
    symptom:
      - taintedNodes: 1

recovery:
  summary: The chart is installed, repaired, and upgraded with the plan's commands.
  controller: Deployment kube-system/cloud-controller-manager
