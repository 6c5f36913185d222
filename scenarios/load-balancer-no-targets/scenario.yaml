apiVersion: ccm-repro/v1
summary: The only node has kubeadm's exclusion label, so the load balancer has no target.
source: https://github.com/kubernetes/cloud-provider-openstack/pull/1723

cluster:
  nodes:
    - role: control-plane
      labels: {node.kubernetes.io/exclude-from-external-load-balancers: ""}

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: load-balancer-no-targets
    # A load balancer without targets holds up neither the nodes nor its own address.
    wait: {expect: passes}
    symptom:
      - event: {of: Service default/ingress, reason: UnAvailableLoadBalancer}
      - cloud: {path: "{.loadBalancers.default-ingress.targets[*]}", matches: ""}
      - taintedNodes: 0
    fix: include-nodes

recovery:
  summary: The label is removed.
  controller: Deployment kube-system/cloud-controller-manager
  checks:
    - cloud: {path: "{.loadBalancers.default-ingress.targets[*]}", matches: node-1}
