apiVersion: ccm-repro/v1
summary: The probes speak HTTP to the CCM's HTTPS port, so the kubelet kills a CCM that works.
source: https://github.com/kubermatic/kubermatic/pull/12372

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: probe-misconfigured
    # The nodes do get initialised, so 'repro wait' is given something else to wait for.
    wait: {for: Deployment kube-system/cloud-controller-manager, expect: fails-early}
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: Unhealthy, contains: "Liveness probe failed: HTTP probe failed with statuscode: 400"}
      - taintedNodes: 0

recovery:
  summary: The probes use HTTPS.
  controller: Deployment kube-system/cloud-controller-manager
