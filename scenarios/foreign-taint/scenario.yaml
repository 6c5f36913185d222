apiVersion: ccm-repro/v1
summary: The CCM has done its work, and Cluster API's look-alike taint keeps pods Pending.
source: https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/611
differences:
  - Cluster API is not there, so the scenario sets its taint and removes it.

cluster:
  nodes:
    - role: control-plane
      taints:
        - {key: node.cluster.x-k8s.io/uninitialized, effect: NoSchedule}

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: foreign-taint
    # The nodes do get initialised, so 'repro wait' is given something else to wait for.
    wait: {for: Deployment kube-system/coredns, expect: times-out}
    symptom:
      - taintedNodes: 0
      - field: {of: Node node-1, path: "{.spec.taints[*].key}", matches: node.cluster.x-k8s.io/uninitialized}
      - pendingPods: 2
    manual:
      - run: kubectl taint nodes node-1 node.cluster.x-k8s.io/uninitialized-

recovery:
  summary: The taint is removed as Cluster API would.
  controller: Deployment kube-system/cloud-controller-manager
