# kubeadm 1.37, with stacked etcd. It installs no CNI, and gives the kubelet no --node-ip.
apiVersion: ccm-repro/profile/v1
name: kubeadm
sources:
  - https://github.com/kubernetes/kubernetes/blob/v1.37.2/cmd/kubeadm/app/phases/markcontrolplane/markcontrolplane.go # labels
  - https://github.com/kubernetes/kubernetes/blob/v1.37.2/cmd/kubeadm/app/constants/constants.go # taint, ports
  - https://github.com/kubernetes/kubernetes/blob/v1.37.2/pkg/cluster/ports/ports.go # kube-proxy's ports
  - https://github.com/kubernetes/kubernetes/blob/v1.37.2/cmd/kubeadm/app/phases/addons/dns/manifests.go # CoreDNS
  - https://github.com/kubernetes/kubernetes/blob/v1.37.2/cmd/kubeadm/app/preflight/checks.go # CPUs
  - https://github.com/kubernetes/kubernetes/blob/v1.37.2/cmd/kubeadm/app/phases/kubelet/flags.go # no --node-ip
  - https://github.com/kubernetes/website/blob/0135d3642ba14f568ea6de35e9fa232efcfa1fc9/content/en/docs/setup/production-environment/tools/kubeadm/install-kubeadm.md # memory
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
    # Only a control plane needs two CPUs. One is the least that any machine has.
    minimum: {cpu: "1", memory: 2Gi}
    ports:
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
