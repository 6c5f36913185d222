apiVersion: ccm-repro/v1
summary: Pod Security refuses the CCM's host network, and only its ReplicaSet says so.
source: https://github.com/openshift/cluster-cloud-controller-manager-operator/pull/202

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: admission-rejected
    symptom:
      - event: {of: Deployment cloud-system/cloud-controller-manager, reason: FailedCreate, contains: "violates PodSecurity"}
      - taintedNodes: 1
    fix: set-pod-security

recovery:
  summary: The namespace gets the strictest level that admits the pod.
  controller: Deployment cloud-system/cloud-controller-manager
