apiVersion: ccm-repro/v1
summary: A newer CCM exits on a removed feature gate, and the installer times out on system-upgrade-controller.
source: https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/311
followsReport: true
differences:
  - The node runs kubeadm, not k3s.
  - The installer waits 3 s, not 180 s.
  - The older stand-in accepts the gate, which changes nothing in it.

cloud:
  provider: hcloud
  token: example-hcloud-token

images:
  - {name: "docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.12.1", program: ccm, command: hcloud-cloud-controller-manager, featureGates: [LegacyNodeRoleBehavior]}
  - {name: "docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.13.0", program: ccm, command: hcloud-cloud-controller-manager}
  - {name: "docker.io/rancher/system-upgrade-controller:v0.13.4", program: workload}

install:
  - apply: ccm.yaml
  - apply: workloads.yaml

installer:
  run: kubectl -n system-upgrade wait --for=condition=available --timeout=3s deployment/system-upgrade-controller
  prints: timed out waiting for the condition on deployments/system-upgrade-controller
  awaits: Deployment system-upgrade/system-upgrade-controller

faults:
  - cause: unknown-feature-gate
    wait: {expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/hcloud-cloud-controller-manager, contains: "unrecognized feature gate: LegacyNodeRoleBehavior"}
      - taintedNodes: 1
      - pendingPods: 3
    inputs:
      registryMirror: true

recovery:
  summary: The gate is dropped, or as a workaround v1.12.1 is pinned. The control-plane node is a load-balancer target.
  controller: Deployment kube-system/hcloud-cloud-controller-manager
  checks:
    - field: {of: Service kube-system/traefik, path: "{.status.loadBalancer.ingress[*].ip}", matches: 198\.51\.100\.1}
    - cloud: {path: "{.loadBalancers.kube-system-traefik.targets[*]}", matches: node-1}

real:
  differences:
    - The node runs kubeadm, not k3s.
    - The installer waits 3 s, not 180 s.
  cloud:
    provider: hcloud
    api: hetzner
    token: example-example-example-example-example-example-example-example-
  images:
    - {name: "docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.12.1", published: true}
    - {name: "docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.13.0", published: true}
  patches: real.yaml
  faults:
    - cause: unknown-feature-gate
      wait: {expect: fails-early}
      symptom:
        - log: {of: Deployment kube-system/hcloud-cloud-controller-manager, contains: "unrecognized feature gate: LegacyNodeRoleBehavior"}
        - taintedNodes: 1
        - pendingPods: 3
      # This is the report's workaround. With --fix drop-gate, v1.13.0 recovers instead.
      fix: pin-older-version
      inputs:
        registryMirror: true
