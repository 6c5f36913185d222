# Talos Linux, as talosctl generates its configuration, with cluster.externalCloudProvider enabled.
apiVersion: ccm-repro/profile/v1
name: talos
sources:
  - https://docs.siderolabs.com/talos/latest/deploy-and-manage-workloads/workers-on-controlplane # the load balancer label
  - https://github.com/siderolabs/talos/blob/0a99965efbdd5dc0d927eb2cbae209dc143c9541/internal/app/machined/pkg/controllers/k8s/node_taint_spec.go
  - https://github.com/siderolabs/talos/blob/257877c76611e3e9f13043cfacd13c4591a3103d/internal/app/machined/pkg/controllers/k8s/internal/k8stemplates/testdata/coredns-deployment.yaml
  - https://docs.siderolabs.com/kubernetes-guides/security/pod-security
  - https://docs.siderolabs.com/talos/v1.15/getting-started/system-requirements
  - https://talos.dev/v0.10/guides/configuring-network-connectivity # apid, trustd
  - https://talos.dev/latest/kubernetes-guides/configuration/kubeprism
  - https://github.com/siderolabs/talos/blob/03d5d322042db65201b2664365e7adeabc0c8c7e/internal/app/machined/pkg/controllers/k8s/kubelet_spec.go # --node-ip
dnsToleratesTaint: true
podSecurity: baseline
podSecurityExempt: [kube-system]
nodes:
  - role: control-plane
    labels:
      node-role.kubernetes.io/control-plane: ""
      node.kubernetes.io/exclude-from-external-load-balancers: ""
    taints:
      - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
    nodeIP: true
    minimum: {cpu: "2", memory: 2Gi}
    ports:
      2379: etcd
      2380: etcd
      6443: kube-apiserver
      7445: KubePrism
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
      10257: kube-controller-manager
      10259: kube-scheduler
      50000: apid
      50001: trustd
  - role: worker
    nodeIP: true
    minimum: {cpu: "1", memory: 1Gi}
    ports:
      7445: KubePrism
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
      50000: apid
