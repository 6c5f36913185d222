apiVersion: ccm-repro/v1
summary: The kubelet is not external, so every pod runs and the CCM skips the node.
source: https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/50

cluster:
  nodes:
    - role: control-plane
      kubeletArgs: {cloud-provider: ""}

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: node-never-initialized
    wait: {expect: fails-early}
    symptom:
      - pod: {of: Deployment kube-system/cloud-controller-manager, path: "{.status.phase}", matches: Running}
      - field: {of: Node node-1, path: "{.spec.providerID}", matches: ""}
      - taintedNodes: 0
    manual:
      - run: |
          sed --in-place 's/ARGS="/&--cloud-provider=external /' /var/lib/kubelet/kubeadm-flags.env
          systemctl restart kubelet
          kubectl taint nodes node-1 node.cloudprovider.kubernetes.io/uninitialized=true:NoSchedule

recovery:
  summary: The kubelet is made external and the taint put on the node, by hand.
  controller: Deployment kube-system/cloud-controller-manager
