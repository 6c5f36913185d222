# k3s 1.34 or later, with --disable-cloud-controller, which frees port 10258.
apiVersion: ccm-repro/profile/v1
name: k3s
sources:
  - https://github.com/k3s-io/k3s/blob/9977f0e65ef6a76b9088b72ec8b33b6ab55299f0/pkg/server/server.go # the label's value
  - https://github.com/k3s-io/k3s/pull/12395 # no master label
  - https://github.com/k3s-io/k3s/pull/12409 # which holds from 1.34 only
  - https://github.com/k3s-io/docs/blob/0c96e6d767cc3919f52e5c2669381474abf0d151/docs/datastore/ha.md # no taint, SQLite
  - https://github.com/k3s-io/docs/blob/005d295410cd2ed4539880c00e0cd3fa62f1b64d/docs/installation/requirements.md # sizes, ports
  - https://github.com/k3s-io/k3s/blob/0064a39615fc2270371ea6eba297c27a0b22dc3f/manifests/coredns.yaml
  - https://github.com/k3s-io/k3s/blob/00014d2846a2c2cf4fb506d90f27cc04bb9497f3/pkg/daemons/agent/agent_linux.go # --node-ip, unless the cluster is dual-stack
  - https://github.com/k3s-io/k3s/pull/6572 # the built-in cloud controller still runs servicelb, with --secure-port=0
dnsToleratesTaint: false
nodes:
  # A server has no taint. It has no etcd label either: its default datastore is SQLite.
  - role: control-plane
    labels:
      node-role.kubernetes.io/control-plane: "true"
    nodeIP: true
    minimum: {cpu: "2", memory: 2Gi}
    ports:
      6443: k3s supervisor
      6444: kube-apiserver
      10010: containerd
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
      10257: kube-controller-manager
      10259: kube-scheduler
    # Those releases' library opens its webhook port whatever it serves.
    optionalPorts:
      10260: servicelb in k3s 1.27 to 1.31
  - role: worker
    nodeIP: true
    minimum: {cpu: "1", memory: 512Mi}
    ports:
      6444: k3s agent
      10010: containerd
      10248: kubelet
      10249: kube-proxy
      10250: kubelet
      10256: kube-proxy
