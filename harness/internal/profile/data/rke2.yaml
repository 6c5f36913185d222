# RKE2 1.34 or later, with its own cloud controller off, Canal as its CNI and no CIS profile.
name: rke2
sources:
  - https://github.com/rancher/rke2-docs/blob/0588300ebc7df2348a5f120d61dbc815a9c9a4f0/docs/install/requirements.md
  - https://github.com/rancher/rke2/issues/7042 # no master label from 1.34
  - https://github.com/rancher/rke2-charts/pull/268 # CoreDNS was refused the toleration
dnsToleratesTaint: false
nodes:
  # A server has no taint.
  - role: control-plane
    labels:
      node-role.kubernetes.io/control-plane: "true"
      node-role.kubernetes.io/etcd: "true"
    minimum: {cpu: "2", memory: 4Gi}
    ports:
      2379: etcd
      2380: etcd
      2381: etcd
      6443: kube-apiserver
      9099: canal
      9345: rke2 supervisor
      10010: containerd
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
      10257: kube-controller-manager
      10259: kube-scheduler
  - role: worker
    minimum: {cpu: "2", memory: 4Gi}
    ports:
      9099: canal
      10010: containerd
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
