# Talos Linux, as talosctl generates its configuration, with cluster.externalCloudProvider enabled.
name: talos
sources:
  - https://docs.siderolabs.com/talos/v1.15/getting-started/system-requirements
  - https://github.com/siderolabs/talos/pull/6938 # CoreDNS tolerates the taint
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
    minimum: {cpu: "1", memory: 1Gi}
    ports:
      7445: KubePrism
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
      50000: apid
