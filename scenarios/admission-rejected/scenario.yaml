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
    manual:
      - run: |
          kubectl label namespace/cloud-system pod-security.kubernetes.io/enforce=privileged --overwrite
          # Any edit ends the ReplicaSet's back-off. After a rollout, the old and the new pod could both want the host's port.
          kubectl -n cloud-system annotate replicasets --all ccm-repro.test/retry=now

recovery:
  summary: The namespace is made privileged by hand.
  controller: Deployment cloud-system/cloud-controller-manager
