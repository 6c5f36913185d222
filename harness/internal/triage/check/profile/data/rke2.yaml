# RKE2 1.34 or later, with its own cloud controller off, Canal as its CNI and no CIS profile.
# It embeds k3s, where its labels' values and loopback ports come from.
apiVersion: ccm-repro/profile/v1
name: rke2
sources:
  - https://github.com/rancher/rke2/issues/7042 # roles, and no master label from 1.34
  - https://github.com/k3s-io/k3s/blob/144f5ad33319cd4d03b293db8ecfa6e38c5d9eee/pkg/etcd/metadata_controller.go # the etcd label's value
  - https://github.com/rancher/rke2-docs/blob/039563a68d11ca4a31ec1528d6a90684cde82197/docs/install/ha.md # no taint
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f0bd431cdabbb39fbdcd21cb82602/docs/install/requirements.md # sizes, ports
  - https://github.com/rancher/rke2-docs/blob/13f732fb9bb4b91d3ae6322188687286c00d6d44/docs/security/pod_security_standards.md
  - https://github.com/rancher/rke2-charts/pull/268 # CoreDNS was not given the toleration
  - https://github.com/rancher/rke2/issues/8934 # and still waits for the CCM
  - https://github.com/rancher/rke2/blob/6ce1a8019e9d0b81eb7a715edbc2b8ac12d26da0/pkg/podtemplate/spec.go # the static pods' ports
  - https://github.com/k3s-io/k3s/blob/06c779c57dff534106402196bb3474afdae2ff98/pkg/agent/proxy/apiproxy.go # an agent's load balancers
  - https://github.com/k3s-io/docs/blob/005d295410cd2ed4539880c00e0cd3fa62f1b64d/docs/installation/requirements.md # loopback ports
  - https://github.com/k3s-io/k3s/blob/00014d2846a2c2cf4fb506d90f27cc04bb9497f3/pkg/daemons/agent/agent_linux.go # --node-ip, unless the cluster is dual-stack
dnsToleratesTaint: false
nodes:
  # A server has no taint.
  - role: control-plane
    labels:
      node-role.kubernetes.io/control-plane: "true"
      node-role.kubernetes.io/etcd: "true"
    nodeIP: true
    minimum: {cpu: "2", memory: 4Gi}
    ports:
      2379: etcd
      2380: etcd
      2381: etcd
      2382: etcd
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
