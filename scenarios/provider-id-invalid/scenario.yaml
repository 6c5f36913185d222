apiVersion: ccm-repro/v1
summary: A worker registers with a k3s:// providerID, which the CCM cannot parse and nobody can change.
source: https://github.com/k3s-io/k3s/issues/1049
differences:
  - The kubelet's flag sets the providerID, not the controller that k3s has built in.

cluster:
  nodes:
    - role: control-plane
    - role: worker
      kubeletArgs: {provider-id: "k3s://node-2"}

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: provider-id-invalid
    wait: {expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "invalid providerID"}
      - field: {of: Node node-2, path: "{.spec.providerID}", matches: k3s://node-2}
      - taintedNodes: 1
    manual:
      - run: |
          systemctl stop kubelet
          sed --in-place 's|--provider-id=k3s://node-2||' /var/lib/kubelet/kubeadm-flags.env
        nodes: [node-2]
      - run: kubectl delete node/node-2
      - run: systemctl start kubelet
        nodes: [node-2]

recovery:
  summary: The flag is removed and the Node deleted by hand, and the kubelet registers again.
  controller: Deployment kube-system/cloud-controller-manager
