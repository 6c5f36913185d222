# Cluster API with its kubeadm providers. The rest is as in kubeadm.yaml, which has further sources.
apiVersion: ccm-repro/profile/v1
name: cluster-api
sources:
  - https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047db499ac3858ade268ba38db8c9f128bb/bootstrap/kubeadm/reconcilers/kubeadmconfig/kubeadmconfig_controller.go # only a worker gets the taint
  - https://github.com/kubernetes-sigs/cluster-api/blob/ae7ff047db499ac3858ade268ba38db8c9f128bb/core/reconcilers/machine/machine_controller_noderef.go # when it goes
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
    # Cluster API removes this once the node has its Machine's providerID, which the CCM sets.
    taints:
      - {key: node.cluster.x-k8s.io/uninitialized, effect: NoSchedule}
    # Only a control plane needs two CPUs. One is the least that any machine has.
    minimum: {cpu: "1", memory: 2Gi}
    ports:
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
