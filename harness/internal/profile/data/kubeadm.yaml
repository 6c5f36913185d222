name: kubeadm
sources:
  - https://github.com/kubernetes/kubernetes/issues/93533
dnsToleratesTaint: false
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
      2381: etcd
      6443: kube-apiserver
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
      10257: kube-controller-manager
      10259: kube-scheduler
  - role: worker
    minimum: {cpu: "1", memory: 2Gi}
    ports:
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
