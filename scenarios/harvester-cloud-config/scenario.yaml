apiVersion: ccm-repro/v1
summary: The CCM's hostPath cloud-config is not on the node, so its pod stays in ContainerCreating and the other workloads stay Pending.
source: https://github.com/ranchergovernment/rancher-cluster-templates/issues/55
followsReport: true
differences:
  - The node runs kubeadm, not RKE2.
  - The cloud-config holds a token, not a Harvester kubeconfig.

cloud:
  provider: harvester
  token: example-harvester-token

images:
  - {name: "docker.io/rancher/harvester-cloud-provider:v0.2.2", program: ccm, command: harvester-cloud-provider}
  - {name: "docker.io/rancher/klipper-helm:v0.9.3", program: job}
  - {name: "docker.io/rancher/rancher-agent:v2.9.2", program: workload}
  - {name: "docker.io/rancher/harvester-csi-driver:v0.1.7", program: workload}
  - {name: "docker.io/rancher/hardened-cluster-autoscaler:v1.8.10", program: workload}

install:
  - run: kubectl -n kube-system scale deployment/coredns --replicas=1
  - apply: ccm.yaml
  - apply: workloads.yaml
  # The pod network comes after these steps, so the scheduler first refuses the CCM a node that is not Ready.
  - await:
      event: {of: Deployment kube-system/harvester-cloud-provider, reason: FailedScheduling}

faults:
  - cause: host-file-missing
    wait: {expect: fails-early}
    symptom:
      - event:
          of: Deployment kube-system/harvester-cloud-provider
          reason: FailedMount
          contains: "hostPath type check failed: /etc/kubernetes/cloud-config is not a file"
      - pod: {of: Job kube-system/helm-install-harvester-cloud-provider, path: "{.status.containerStatuses[0].state.terminated.reason}", matches: Completed}
      - taintedNodes: 1
      - pendingPods: 11
    inputs:
      cloudConfig: cloud-config

recovery:
  summary: The operator's cloud-config goes into a Secret, which is mounted in place of the host file.
  controller: Deployment kube-system/harvester-cloud-provider

real:
  differences:
    - The node runs kubeadm, not RKE2.
    - The kubeconfig in the cloud-config is for an emulation of Harvester's API.
  cloud:
    provider: harvester
    api: harvester
    token: example-harvester-token
  images:
    - {name: "docker.io/rancher/harvester-cloud-provider:v0.2.2", published: true}
  files:
    cloud-config: real/cloud-config
