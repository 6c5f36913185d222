sources:
  - https://github.com/kubernetes/cloud-provider
  - https://github.com/kubernetes/controller-manager
flags:
  address: {removed: 24}
  port: {removed: 24}
  logtostderr: {removed: 26, doubt: all}
gates:
  CloudDualStackNodeIPs: {added: 27, locked: 30, to: true, removed: 32}
  IPv6DualStack: {added: 21, locked: 23, to: true, removed: 27, doubt: early}
  LegacyNodeRoleBehavior: {locked: 21, to: false, removed: 22}
  ServiceNodeExclusion: {locked: 21, to: true, removed: 22}
  StableLoadBalancerNodeSet: {added: 27, locked: 30, to: true, removed: 32}
