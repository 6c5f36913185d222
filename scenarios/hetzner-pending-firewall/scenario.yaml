apiVersion: ccm-repro/v1
summary: A firewall keeps the CCM from the cloud's API, so the taint stays and system-upgrade-controller stays Pending.
source: https://github.com/kube-hetzner/terraform-hcloud-kube-hetzner/issues/1426
followsReport: true
hypothesis: true
differences:
  - The report never found its cause. Here an iptables rule on each node drops traffic to the cloud's API.
  - The nodes run kubeadm, not k3s, and Cilium is a stand-in.
  - The installer waits 3 s, not 360 s.

cluster:
  cni: none
  nodes:
    - role: control-plane
    - role: worker
    - role: worker
    - role: worker

cloud:
  provider: hcloud
  token: example-hcloud-token

images:
  - {name: "docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.20.0", program: ccm}
  - {name: "quay.io/cilium/cilium:v1.15.1", program: cni}
  - {name: "docker.io/rancher/system-upgrade-controller:v0.13.4", program: workload}

install:
  - run: iptables --insert OUTPUT --protocol tcp --destination 192.0.2.10 --dport 7480 --jump DROP
    nodes: [node-1, node-2, node-3, node-4]
  - apply: cilium.yaml
  - apply: ccm.yaml
  - apply: workloads.yaml

installer:
  run: kubectl -n system-upgrade wait --for=condition=available --timeout=3s deployment/system-upgrade-controller
  prints: timed out waiting for the condition on deployments/system-upgrade-controller
  awaits: Deployment system-upgrade/system-upgrade-controller

faults:
  - cause: cloud-api-unreachable
    symptom:
      - log: {of: Deployment kube-system/hcloud-cloud-controller-manager, contains: "dial tcp 192.0.2.10:7480: i/o timeout"}
      - taintedNodes: 4
      - pendingPods: 3
    manual:
      - run: iptables --delete OUTPUT --protocol tcp --destination 192.0.2.10 --dport 7480 --jump DROP
        nodes: [node-1, node-2, node-3, node-4]

recovery:
  summary: The firewall is opened by hand. system-upgrade-controller is Available, and the LoadBalancer Service has an address.
  controller: Deployment kube-system/hcloud-cloud-controller-manager
  checks:
    - field: {of: Service kube-system/traefik, path: "{.status.loadBalancer.ingress[*].ip}", matches: 198\.51\.100\.1}
    - cloud: {path: "{.loadBalancers.kube-system-traefik.targets[*]}", matches: node-2 node-3 node-4}

real:
  cloud:
    provider: hcloud
    api: hetzner
    token: example-example-example-example-example-example-example-example-
  images:
    - {name: "docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.20.0", published: true}
  patches: real.yaml
  install:
    - run: iptables --insert OUTPUT --protocol tcp --destination 192.0.2.10 --dport 7481 --jump DROP
      nodes: [node-1, node-2, node-3, node-4]
    - apply: cilium.yaml
    - apply: ccm.yaml
    - apply: workloads.yaml
  faults:
    - cause: cloud-api-unreachable
      symptom:
        - log: {of: Deployment kube-system/hcloud-cloud-controller-manager, contains: "dial tcp 192.0.2.10:7481: i/o timeout"}
        - taintedNodes: 4
        - pendingPods: 3
      manual:
        - run: iptables --delete OUTPUT --protocol tcp --destination 192.0.2.10 --dport 7481 --jump DROP
          nodes: [node-1, node-2, node-3, node-4]
