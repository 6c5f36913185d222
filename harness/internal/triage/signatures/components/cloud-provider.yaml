# k8s.io/cloud-provider, on which nearly every CCM is built. Its wrappers are peeled off before a line gets here.
signatures:
  # Start-up.
  - class: unknown-flag
    pattern: 'unknown flag: --(?P<flag>port|address|insecure-experimental-[\w-]+|[\w-]*cloud[\w-]*|experimental-logging-sanitization)(?:(?P<unsplit> )[\w/*-][\w/*,.:-]*\b"?$|$|[\s="''])'
    source: kubernetes/cloud-provider@v0.22.0 options/options.go
    matches:
      - 'Error: unknown flag: --port'
    rejects:
      - 'Error: unknown flag: --portal'
  # Other parts of Kubernetes print this too. With no other sign of its author, it is taken for a CCM's, as the advice is the same.
  - class: unknown-feature-gate
    pattern: 'unrecognized feature gate: ?"?(?P<gate>\w+)|cannot set feature gate (?P<gate>\w+) to \w+, feature is (?:locked|PreAlpha)'
    supersedes: [invalid-flag-value]
    source: kubernetes/component-base@v0.37.2 featuregate/feature_gate.go
    matches:
      - 'Error: invalid argument "Widgets=false" for "--feature-gates" flag: unrecognized feature gate: Widgets'
      - 'Error: cannot set feature gate CloudDualStackNodeIPs to false, feature is locked to true'
    rejects:
      - 'W0102 15:04:05.000000       1 feature_gate.go:241] Setting GA feature gate CloudDualStackNodeIPs=true. It will be removed in a future release.'
  - class: unknown-cloud-provider
    pattern: '--cloud-provider cannot be empty|[Cc]loud provider is nil'
    source: kubernetes/cloud-provider@v0.34.0 options/options.go; kubernetes/cloud-provider@v0.34.0 sample/basic_main.go
    matches:
      - 'Error: --cloud-provider cannot be empty'
      - 'F0102 15:04:05.000000       1 main.go:66] Cloud provider is nil'
    rejects:
      - 'I0102 15:04:05.000000       1 flags.go:64] FLAG: --cloud-provider=""'
  - class: invalid-flag-value
    pattern: '(?P<value>\w+) lock is removed, migrate|Invalid lock-type (?P<value>\S*)|resourceLock value must be "leases"'
    setting: --leader-elect-resource-lock
    advice: Leases are the only kind of lock that this version has, and its default.
    generic: true
    source: kubernetes/client-go@v0.37.2 tools/leaderelection/resourcelock/interface.go; kubernetes/controller-manager@v0.37.2 options/generic.go
    matches:
      - 'F0102 15:04:05.000000       1 controllermanager.go:486] error creating lock: configmapsleases lock is removed, migrated to leases'
      - 'F0102 15:04:05.000000       1 controllermanager.go:486] error creating lock: Invalid lock-type secrets'
      - 'Error: resourceLock value must be "leases"'
    rejects:
      - 'I0102 15:04:05.000000       1 leaderelection.go:250] attempting to acquire leader lease kube-system/cloud-controller-manager...'
  - class: invalid-flag-value
    pattern: '"(?P<value>[^"]*)" is not in the list of known controllers'
    setting: --controllers
    advice: >-
      Remove that name from --controllers, or spell it as this version's --help lists it. The library's own are cloud-node,
      cloud-node-lifecycle, service and route.
    generic: true
    source: kubernetes/controller-manager@v0.37.2 options/generic.go
    matches:
      - 'Error: "nodeipam" is not in the list of known controllers'
    rejects:
      - 'W0102 15:04:05.000000       1 controllermanager.go:306] "node-route-controller" is disabled'
  - class: invalid-flag-value
    pattern: '"(?P<value>[^"]*)" is not in the list of known webhooks'
    setting: --webhooks
    source: kubernetes/cloud-provider@v0.34.0 options/webhook.go
    matches:
      - 'Error: "labeler" is not in the list of known webhooks'
    rejects:
      - 'W0102 15:04:05.000000       1 controllermanager.go:306] Webhook "labeler" is disabled'
  - class: invalid-flag-value
    pattern: '--(?P<flag>webhook-secure-port) (?:cannot be the same value|\S+ must be between)|(?P<flag>concurrent-node-[a-z-]+) (?:must be a positive|cannot be a negative) number'
    source: kubernetes/cloud-provider@v0.34.0 options/options.go; kubernetes/cloud-provider@v0.34.0 options/nodecontroller.go
    matches:
      - 'Error: --webhook-secure-port cannot be the same value as --secure-port'
      - 'Error: concurrent-node-syncs must be a positive number'
    rejects:
      - 'I0102 15:04:05.000000       1 flags.go:64] FLAG: --concurrent-node-syncs="1"'
  - class: invalid-flag-value
    pattern: '(?:leaseDuration|renewDeadline|retryPeriod) must be greater than'
    setting: --leader-elect-lease-duration
    advice: The lease's duration has to exceed --leader-elect-renew-deadline, and that has to exceed 1.2 times --leader-elect-retry-period.
    generic: true
    source: kubernetes/client-go@v0.37.2 tools/leaderelection/leaderelection.go
    matches:
      - 'panic: leaseDuration must be greater than renewDeadline'
    rejects:
      - 'I0102 15:04:05.000000       1 leaderelection.go:250] failed to renew lease kube-system/cloud-controller-manager'
  - class: port-in-use
    pattern: ':(?P<port>10253|10258|10260): bind: address al'
    source: kubernetes/cloud-provider@v0.34.0 options/webhook.go
    matches:
      - 'Error: failed to create listener: failed to listen on 0.0.0.0:10258: listen tcp 0.0.0.0:10258: bind: address already in use'
    rejects:
      - 'Error: failed to create listener: failed to listen on 0.0.0.0:10259: listen tcp 0.0.0.0:10259: bind: address already in use'
  - class: file-missing
    pattern: 'Couldn''t open cloud provider configuration (?P<path>\S+): .*(?:no such file|Err:0x2\b)'
    supersedes: [cloud-config-invalid]
    source: kubernetes/cloud-provider@v0.34.0 plugins.go
    matches:
      - 'F0102 15:04:05.000000       1 plugins.go:154] Couldn''t open cloud provider configuration /etc/cloud/cloud.conf: &fs.PathError{Op:"open", Path:"/etc/cloud/cloud.conf", Err:0x2}'
    rejects:
      - 'F0102 15:04:05.000000       1 plugins.go:154] Couldn''t open cloud provider configuration /etc/cloud/cloud.conf: &fs.PathError{Op:"open", Path:"/etc/cloud/cloud.conf", Err:0xd}'
  - class: cloud-config-invalid
    pattern: 'Couldn''t open cloud provider configuration \S+: .*Err:0xd\b'
    summary: it may not read its cloud config
    setting: --cloud-config
    advice: >-
      Err:0xd is "permission denied". Make the file readable for the container's user, with its mode, the volume's defaultMode,
      or the pod's runAsUser and fsGroup. SELinux can refuse a file of the node's too.
    source: kubernetes/cloud-provider@v0.34.0 plugins.go
    matches:
      - 'F0102 15:04:05.000000       1 plugins.go:154] Couldn''t open cloud provider configuration /etc/cloud/cloud.conf: &fs.PathError{Op:"open", Path:"/etc/cloud/cloud.conf", Err:0xd}'
    rejects:
      - 'F0102 15:04:05.000000       1 plugins.go:154] Couldn''t open cloud provider configuration /etc/cloud/cloud.conf: &fs.PathError{Op:"open", Path:"/etc/cloud/cloud.conf", Err:0x2}'
  - class: cloud-config-invalid
    pattern: 'Couldn''t open cloud provider configuration'
    summary: it cannot open its cloud config
    setting: --cloud-config
    advice: Check that --cloud-config is the path at which the pod mounts the file, and that the Secret, ConfigMap or node has the file.
    likely: true
    source: kubernetes/cloud-provider@v0.34.0 plugins.go
    matches:
      - 'F0102 15:04:05.000000       1 plugins.go:154] Couldn''t open cloud provider configuration /etc/cloud/cloud.conf: &fs.PathEr'
    rejects:
      - 'I0102 15:04:05.000000       1 flags.go:64] FLAG: --cloud-config="/etc/cloud/cloud.conf"'
  - class: cloud-config-invalid
    pattern: 'no ClusterID found'
    summary: the provider has no id for the cluster
    advice: Tag the cluster's instances as the provider's guide says or, where it has no such tag, pass --allow-untagged-cloud.
    source: kubernetes/cloud-provider@v0.34.0 sample/basic_main.go
    matches:
      - 'F0102 15:04:05.000000       1 main.go:73] no ClusterID found.  A ClusterID is required for the cloud provider to function properly.'
    rejects:
      - 'W0102 15:04:05.000000       1 main.go:71] detected a cluster without a ClusterID.  A ClusterID will be required in the future.'

  # Nodes.
  - class: node-ip-mismatch
    pattern: 'provided node ip for node |failed to get node address from cloud provider that matches ip|(?i:(?:could not|failed to) find kubelet node IP from cloud provider)|not all specified Node IPs .* found in cloudprovider|Specified Node IP not found in cloudprovider'
    source: kubernetes/cloud-provider@v0.22.0 controllers/node/node_controller.go; kubernetes/cloud-provider@v0.34.0 node/helpers/address.go
    matches:
      - 'E0102 15:04:05.000000       1 node_controller.go:240] error syncing ''node-a'': failed to get node modifiers from cloud provider: provided node ip for node "node-a" is not valid: failed to get node address from cloud provider that matches ip: 10.0.0.4, requeuing'
      - 'E0102 15:04:05.000000       1 node_controller.go:212] error syncing ''node-a'': failed to get node modifiers from cloud provider: failed to find kubelet node IP from cloud provider, requeuing'
      - 'E0102 15:04:05.000000       1 node_controller.go:351] Specified Node IP not found in cloudprovider for node "node-a"'
    rejects:
      - 'I0102 15:04:05.000000       1 node_controller.go:429] Initializing node node-a with cloud provider'
  - class: instance-not-found
    pattern: 'no longer present in cloud provider|does not exist in the cloud provider'
    likely: true
    info: true
    source: kubernetes/cloud-provider@v0.34.0 controllers/nodelifecycle/node_lifecycle_controller.go
    matches:
      - 'I0102 15:04:05.000000       1 node_lifecycle_controller.go:164] deleting node since it is no longer present in cloud provider: node-a'
    rejects:
      - 'I0102 15:04:05.000000       1 node_lifecycle_controller.go:113] Sending events to api server'
  - class: instance-not-found
    pattern: 'because cloud provided nil metadata'
    likely: true
    info: true
    source: kubernetes/cloud-provider@v0.34.0 controllers/node/node_controller.go; stackitcloud/cloud-provider-stackit@v1.34.11 pkg/ccm/instances.go
    matches:
      - 'I0102 15:04:05.000000       1 node_controller.go:439] Skip sync node node-a because cloud provided nil metadata'
    rejects:
      - 'I0102 15:04:05.000000       1 node_controller.go:429] Initializing node node-a with cloud provider'
  - class: instance-not-found
    pattern: '\binstance not found'
    generic: true
    source: kubernetes/cloud-provider@v0.34.0 cloud.go
    matches:
      - 'E0102 15:04:05.000000       1 node_controller.go:240] error syncing ''node-a'': failed to get instance metadata for node node-a: instance not found, requeuing'
    rejects:
      - 'E0102 15:04:05.000000       1 node_controller.go:240] error syncing ''node-a'': failed to get instance metadata for node node-a: instance type not found, requeuing'
  - class: node-initialization-failing
    pattern: 'cloud provider does not set node provider ID for node'
    summary: the provider returns no providerID for the node
    advice: The provider has to name the instance, or the kubelet has to, with --provider-id. Check that the provider's release supports this Kubernetes version.
    source: kubernetes/cloud-provider@v0.34.0 controllers/node/node_controller.go
    matches:
      - 'E0102 15:04:05.000000       1 node_controller.go:240] error syncing ''node-a'': failed to get instance metadata for node node-a: cloud provider does not set node provider ID for node node-a, requeuing'
    rejects:
      - 'W0102 15:04:05.000000       1 node_controller.go:600] cloud provider does not set node provider ID, using node name to discover node node-a'
  - class: node-initialization-failing
    pattern: 'cloud provider does not support instances|failed to get instances from cloud provider'
    summary: the provider's support for instances is off or absent
    advice: >-
      Turn the provider's instances on in its configuration. If it serves only load balancers, the kubelets must not have
      --cloud-provider=external, or another controller has to initialise the nodes.
    source: kubernetes/cloud-provider@v0.34.0 controllers/node/node_controller.go
    matches:
      - 'W0102 15:04:05.000000       1 core.go:56] failed to start cloud node controller: cloud provider does not support instances'
    rejects:
      - 'W0102 15:04:05.000000       1 core.go:111] --configure-cloud-routes is set, but cloud provider does not support routes.'
  - class: node-initialization-failing
    pattern: '(?:metadata\.labels|status\.addresses\S*|spec\.providerID): (?:Invalid|Duplicate) value'
    summary: the API server refuses what the cloud reports for the node
    advice: >-
      The instance's type, region and zone become labels, which have at most 63 letters, digits, dashes, underscores and dots.
      Rename in the cloud what the error quotes, or use a release of the provider that cleans such names up.
    generic: true
    source: kubernetes/apimachinery@v0.37.2 pkg/apis/meta/v1/validation/validation.go
    matches:
      - 'E0102 15:04:05.000000       1 node_controller.go:240] error syncing ''node-a'': Node "node-a" is invalid: metadata.labels: Invalid value: "4 CPU 8 GB": a valid label must be an empty string or consist of alphanumeric characters, requeuing'
    rejects:
      - 'I0102 15:04:05.000000       1 node_controller.go:560] Adding node label from cloud provider: node.kubernetes.io/instance-type=small'

  # Routes.
  - class: routes-not-configured
    pattern: '(?:^|controllers: .*|cidr value.*)invalid CIDR address|invalid CIDR\[\d\]|RouteController: Must specify clusterCIDR|of [Cc]lusterCIDRs(?:==| is:)'
    setting: --cluster-cidr
    generic: true
    source: kubernetes/cloud-provider@v0.34.0 app/core.go; kubernetes/cloud-provider@v0.34.0 controllers/route/route_controller.go
    matches:
      - 'F0102 15:04:05.000000       1 controllermanager.go:235] error running controllers: failed to parse cidr value:"" with error:invalid CIDR address: '
      - 'F0102 15:04:05.000000       1 controllermanager.go:224] error running controllers: invalid CIDR[0]: <nil> (invalid CIDR address: )'
      - 'F0102 15:04:05.000000       1 route_controller.go:82] RouteController: Must specify clusterCIDR.'
    rejects:
      - 'Unable to parse 10.0.0.0 as network subnet: invalid CIDR address: 10.0.0.0'

  # What a CCM says last, after the error that matters.
  - class: consequence
    pattern: 'leaderelection lost|^Error starting "|^timed out waiting for the condition\W*$|failed to wait for caches to sync|^exit status \d+$'
    generic: true
    source: kubernetes/cloud-provider@v0.34.0 app/controllermanager.go
    matches:
      - 'F0102 15:04:05.000000       1 controllermanager.go:246] leaderelection lost'
      - 'E0102 15:04:05.000000       1 controllermanager.go:321] Error starting "node-route-controller"'
    rejects:
      - 'I0102 15:04:05.000000       1 leaderelection.go:260] successfully acquired lease kube-system/cloud-controller-manager'

  # What a CCM that works complains of.
  - class: harmless
    pattern: 'is registered without the cloud taint|detected a cluster without a ClusterID|cloud provider does not support routes|cloud provider does not set node provider ID, using node name|Discarding node label|the cloud provider does not support external load balancers|^Skipping "[\w-]+"$'
    source: kubernetes/cloud-provider@v0.34.0 app/core.go; kubernetes/cloud-provider@v0.34.0 controllers/node/node_controller.go
    matches:
      - 'Node node-a is registered without the cloud taint. Will not process.'
      - 'W0102 15:04:05.000000       1 core.go:111] --configure-cloud-routes is set, but cloud provider does not support routes. Will not configure cloud provider routes.'
      - 'E0102 15:04:05.000000       1 core.go:93] Failed to start service controller: the cloud provider does not support external load balancers'
    rejects:
      - 'W0102 15:04:05.000000       1 controllermanager.go:306] "cloud-node-controller" is disabled'
