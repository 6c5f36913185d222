apiVersion: ccm-repro/v1
summary: The kubelet's --node-ip is on a network that the cloud does not know.
source: https://github.com/kubernetes-sigs/kubespray/issues/10273

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - run: |
      ip address add 192.0.2.50/32 dev lo
      sed --in-place=.sound 's/--node-ip=[0-9.]*/--node-ip=192.0.2.50/' /var/lib/kubelet/kubeadm-flags.env
      systemctl restart kubelet
  - await:
      field: {of: Node node-1, path: '{.metadata.annotations.alpha\.kubernetes\.io/provided-node-ip}', matches: 192.0.2.50}
  - apply: ccm.yaml

faults:
  - cause: node-ip-mismatch
    wait: {expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "provided node ip for node"}
      - taintedNodes: 1
    manual:
      - run: |
          mv /var/lib/kubelet/kubeadm-flags.env.sound /var/lib/kubelet/kubeadm-flags.env
          systemctl restart kubelet

recovery:
  summary: The kubelet's --node-ip is corrected by hand.
  controller: Deployment kube-system/cloud-controller-manager
