# RKE2 1.34 or later as Rancher provisions it, with one pool for each role. The rest is as in rke2.yaml, which has further sources.
apiVersion: ccm-repro/profile/v1
name: rke2-split
sources:
  - https://github.com/rancher/rancher/blob/59bd052e44553e77e5c570b84ed4a24dfa7b44ab/pkg/capr/planner/planner.go # the taints
  - https://github.com/rancher/rancher/blob/59bd052e44553e77e5c570b84ed4a24dfa7b44ab/pkg/capr/planner/config.go # what each role turns off
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f0bd431cdabbb39fbdcd21cb82602/docs/install/server_roles.md # the labels
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f0bd431cdabbb39fbdcd21cb82602/docs/install/requirements.md # sizes, ports
dnsToleratesTaint: false
nodes:
  - role: control-plane
    labels:
      node-role.kubernetes.io/control-plane: "true"
    taints:
      - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
    nodeIP: true
    minimum: {cpu: "2", memory: 4Gi}
    ports:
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
  - role: etcd
    labels:
      node-role.kubernetes.io/etcd: "true"
    taints:
      - {key: node-role.kubernetes.io/etcd, effect: NoExecute}
    nodeIP: true
    minimum: {cpu: "2", memory: 4Gi}
    ports:
      2379: etcd
      2380: etcd
      2381: etcd
      2382: etcd
      9099: canal
      9345: rke2 supervisor
      10010: containerd
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
  # It has no worker label yet: Rancher adds that from outside, once it can reach the cluster.
  - role: worker
    nodeIP: true
    minimum: {cpu: "2", memory: 4Gi}
    ports:
      6443: rke2 agent
      6444: rke2 agent
      9099: canal
      10010: containerd
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
