# What any Go program may print: the errors of flag parsers, networks, TLS and files, HTTP statuses and gRPC codes.
signatures:
  # Flags.
  - class: unknown-flag
    pattern: '(?:unknown flag|flag provided but not defined): --?(?P<flag>[\w.-]*\w)(?:(?P<unsplit> )[\w/*-][\w/*,.:-]*\b"?$)?'
    generic: true
    source: spf13/pflag@v1.0.10 errors.go; golang/go@go1.26.8 src/flag/flag.go
    matches:
      - 'Error: unknown flag: --enable-widgets'
      - 'Error: unknown flag: --enable-widgets true'
      - 'flag provided but not defined: -enable-widgets'
    rejects:
      - 'Flag --enable-widgets has been deprecated, and will be removed in a future release.'
  # A long flag with one hyphen. Only names like the library's count, since the letters after a one-letter flag may be a password.
  - class: unknown-flag
    pattern: 'unknown shorthand flag: ''[a-z]'' in (?P<oneHyphen>-)(?P<flag>(?:cloud|cluster|configure|allocate|leader|secure|feature|use|bind|route|webhook)(?:-[a-z]+)+|port|address|controllers|kubeconfig)(?:$|[\s="])'
    generic: true
    source: spf13/pflag@v1.0.10 errors.go
    matches:
      - "Error: unknown shorthand flag: 'l' in -leader-elect=false"
      - "Error: unknown shorthand flag: 'c' in -cloud-provider"
    rejects:
      - "Error: unknown shorthand flag: 'p' in -plum-tree"
  - class: invalid-flag-value
    pattern: 'invalid argument "(?P<value>.*?)" for "(?:-\w, )?--(?P<flag>[\w.-]+)" flag|invalid (?:boolean )?value "(?P<value>.*?)" for (?:flag )?-(?P<flag>[\w.-]+)|flag needs an argument: --?(?P<flag>[\w.-]+)'
    generic: true
    source: spf13/pflag@v1.0.10 errors.go; golang/go@go1.26.8 src/flag/flag.go
    matches:
      - 'Error: invalid argument "soon" for "--node-monitor-period" flag: time: invalid duration "soon"'
      - 'Error: invalid argument "high" for "-v, --v" flag: strconv.ParseInt: parsing "high": invalid syntax'
      - 'invalid boolean value "maybe" for -leader-elect: parse error'
      - 'Error: flag needs an argument: --cluster-name'
    rejects:
      - 'E0102 15:04:05.000000       1 server.go:10] write /dev/log: invalid argument'
  - class: port-in-use
    pattern: ':(?P<port>\d+): bind: address al'
    generic: true
    source: golang/go@go1.26.8 src/syscall/zerrors_linux_amd64.go
    matches:
      - 'F0102 15:04:05.000000       1 main.go:40] listen tcp :8233: bind: address already in use'
      - 'F0102 15:04:05.000000       1 main.go:40] listen tcp :8233: bind: address already in u'
    rejects:
      - 'F0102 15:04:05.000000       1 main.go:40] listen tcp :80: bind: permission denied'
  - class: unknown-cloud-provider
    pattern: '(?i)(?:unknown|unsupported|unrecogni[sz]ed|not recogni[sz]ed|invalid) cloud[- ]provider(?: name)?(?::? "(?P<provider>[\w./-]*)|: (?P<provider>[\w./-]*)| (?P<provider>[\w./-]+),|\s*$)'
    generic: true
    source: kubernetes/cloud-provider@v0.34.0 plugins.go; https://github.com/kubernetes-sigs/cluster-api/issues/58
    matches:
      - 'F0102 15:04:05.000000       1 main.go:62] Cloud provider could not be initialized: unknown cloud provider "nimbus"'
      - 'F0102 15:04:05.000000       1 controller.go:45] error creating machine actuator: Not recognized cloud provider: terraform'
    rejects:
      - 'F0102 15:04:05.000000       1 main.go:62] invalid cloud provider config: no region'

  # The network.
  - class: network-failure
    pattern: 'dial (?:tcp|udp).*(?:i/o timeout|connection refused|no route to host|network is unreachable|no such host|connection timed out|misbehaving|not permitted|cannot assign requested address|name resolution|[Tt]ry again)|lookup \S+(?: on \S+)?: (?:no such host|read udp|server misbehaving)'
    generic: true
    supersedes: [cloud-config-invalid, instance-not-found, node-initialization-failing]
    source: golang/go@go1.26.8 src/net/net.go; golang/go@go1.26.8 src/syscall/zerrors_linux_amd64.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] Get "https://api.cloud.example/v1/servers": dial tcp 192.0.2.7:443: i/o timeout'
      - 'E0102 15:04:05.000000       1 client.go:20] Get "https://api.cloud.example/v1/servers": dial tcp: lookup api.cloud.example on 192.0.2.53:53: no such host'
      - 'E0102 15:04:05.000000       1 client.go:20] lookup api.cloud.example: no such host'
    rejects:
      - 'I0102 15:04:05.000000       1 client.go:20] dial tcp 192.0.2.7:443: connected'
  - class: network-failure
    pattern: 'https?://[^"\s]+"?: .*(?:context deadline exceeded|TLS handshake timeout|Client\.Timeout exceeded|request canceled while waiting|connection reset by peer|client connection lost|\bEOF\b|i/o timeout)|operation error .*(?:deadline exceeded|request canceled)|send request failed'
    generic: true
    supersedes: [cloud-config-invalid, instance-not-found, node-initialization-failing]
    source: golang/go@go1.26.8 src/net/http/client.go; golang/go@go1.26.8 src/net/http/transport.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] Get "https://api.cloud.example/v1/servers": net/http: TLS handshake timeout'
      - 'E0102 15:04:05.000000       1 client.go:20] Get https://api.cloud.example/v1/servers: EOF'
      - 'E0102 15:04:05.000000       1 client.go:20] operation error Compute: ListServers, context deadline exceeded'
      - 'E0102 15:04:05.000000       1 client.go:20] RequestError: send request failed'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] Get "https://api.cloud.example/v1/servers": context canceled'
  - class: network-failure
    pattern: 'rpc error: code = (?:Unavailable|DeadlineExceeded) |(?:^|: )context deadline exceeded\W*$|dial tcp [\d.:\[\]a-f]+: (?:i/o t|connect:)|dial (?:tcp|udp):? \S*(?: \S+){0,4}$'
    generic: true
    likely: true
    source: grpc/grpc-go@v1.82.1 codes/code_string.go; golang/go@go1.26.8 src/context/context.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] rpc error: code = Unavailable desc = no connection'
      - 'E0102 15:04:05.000000       1 client.go:20] listing the servers: context deadline exceeded'
      - 'E0102 15:04:05.000000       1 client.go:20] dial tcp 192.0.2.7:443: i/o tim'
      - 'E0102 15:04:05.000000       1 client.go:20] Post "https://api.cloud.example/tokens": dial tcp: lookup api.cloud.exam'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] rpc error: code = Internal desc = no connection'

  # TLS and URLs.
  - class: cloud-config-invalid
    pattern: 'x509: (?:certificate signed by unknown authority|failed to load system roots)|x509: .*certificate is not trusted'
    summary: it does not trust the certificate of the cloud's API
    advice: >-
      Give it the CA certificate that signed the API's: mount the file, and name it in the provider's CA setting
      or in SSL_CERT_FILE. A proxy that inspects TLS has a CA of its own.
    generic: true
    source: golang/go@go1.26.8 src/crypto/x509/verify.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] Post "https://api.cloud.example/tokens": tls: failed to verify certificate: x509: certificate signed by unknown authority'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] Post "https://api.cloud.example/tokens": x509: certificate has expired or is not yet valid'
  - class: cloud-config-invalid
    pattern: 'x509: |tls: failed to verify certificate|remote error: tls: '
    summary: the TLS handshake with the cloud's API fails
    advice: >-
      Use the name that the certificate was issued for as the endpoint, check the certificate's dates against the node's clock,
      and check the CA and any client certificate that it is given.
    generic: true
    source: golang/go@go1.26.8 src/crypto/x509/verify.go; golang/go@go1.26.8 src/crypto/tls/conn.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] Post "https://192.0.2.7/tokens": x509: cannot validate certificate for 192.0.2.7 because it doesn''t contain any IP SANs'
      - 'E0102 15:04:05.000000       1 client.go:20] Post "https://api.cloud.example/tokens": remote error: tls: bad certificate'
    rejects:
      - 'I0102 15:04:05.000000       1 tlsconfig.go:240] "Starting DynamicServingCertificateController"'
  - class: cloud-config-invalid
    pattern: 'unsupported protocol scheme|no Host in request URL|server gave HTTP response to HTTPS client|first path segment in URL cannot contain colon|invalid control character in URL|invalid URL escape'
    summary: the address of the cloud's API is not a usable URL
    advice: Give the endpoint as a whole URL, with the right one of https:// and http://, and without quotation marks or a line break.
    generic: true
    source: golang/go@go1.26.8 src/net/http/transport.go; golang/go@go1.26.8 src/net/url/url.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] Post "api.cloud.example/tokens": unsupported protocol scheme ""'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] Post "https://api.cloud.example/tokens": stopped after 10 redirects'
  - class: cloud-config-invalid
    pattern: 'invalid character ''<'' looking for beginning of value'
    summary: the address of the cloud's API answers with a web page, and not with JSON
    advice: Check that the endpoint's URL has the API's own path, and that no proxy or login page answers in its place.
    generic: true
    likely: true
    source: golang/go@go1.26.8 src/encoding/json/scanner.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] listing the servers: invalid character ''<'' looking for beginning of value'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] listing the servers: unexpected end of JSON input'
  - class: cloud-config-invalid
    pattern: 'invalid header field value'
    summary: its credentials hold a character that cannot be sent
    advice: The token most likely ends in a newline, as 'echo' without -n leaves one. Store it in the Secret again without that.
    generic: true
    source: golang/go@go1.26.8 src/net/http/transport.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] Get "https://api.cloud.example/v1/servers": net/http: invalid header field value for "Authorization"'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] http: request header too large'

  # Files and objects.
  - class: file-missing
    pattern: '(?:open|read|stat) (?P<path>[\w/.~-]+): (?:is a directory|no such file)'
    generic: true
    supersedes: [cloud-config-invalid]
    source: golang/go@go1.26.8 src/io/fs/fs.go
    matches:
      - 'F0102 15:04:05.000000       1 main.go:40] open /etc/nimbus/key.json: no such file or directory'
      - 'F0102 15:04:05.000000       1 main.go:40] read /etc/nimbus/key.json: is a directory'
    rejects:
      - 'F0102 15:04:05.000000       1 main.go:40] open /etc/nimbus/key.json: permission denied'
  - class: cloud-config-invalid
    pattern: 'open /[\w/.-]+: permission denied'
    summary: it may not read one of its files
    advice: Make the file readable for the container's user, with its mode, the volume's defaultMode, or the pod's runAsUser and fsGroup.
    generic: true
    source: golang/go@go1.26.8 src/io/fs/fs.go
    matches:
      - 'F0102 15:04:05.000000       1 main.go:40] open /etc/nimbus/key.json: permission denied'
    rejects:
      - 'F0102 15:04:05.000000       1 main.go:40] open /etc/nimbus/key.json: no such file or directory'
  - class: config-object-missing
    pattern: '\b(?P<kind>secret|configmap)s? "(?P<name>[^"]+)" not found'
    generic: true
    supersedes: [cloud-config-invalid]
    source: kubernetes/apimachinery@v0.37.2 pkg/api/errors/errors.go
    matches:
      - 'E0102 15:04:05.000000       1 config.go:31] secrets "nimbus" not found'
    rejects:
      - 'E0102 15:04:05.000000       1 config.go:31] nodes "node-a" not found'
  - class: cloud-config-invalid
    pattern: '\byaml: (?:line \d+|unmarshal errors|mapping values|did not find|found character|control char)|error converting YAML to JSON|error unmarshaling JSON|expected section header|can''t store data at section|illegal base64 data|^\d+:\d+: (?:illegal character|unknown escape|string not terminated|expected |unquoted )|couldn''t get version/kind'
    summary: its configuration cannot be parsed
    advice: Check the cloud config file's YAML, JSON or INI syntax, indentation and key names against the format that this version of the provider reads.
    generic: true
    source: yaml/go-yaml@v3.0.5 decode.go; kubernetes-sigs/yaml@v1.6.0 yaml.go; golang/go@go1.26.8 src/encoding/base64/base64.go
    matches:
      - 'F0102 15:04:05.000000       1 main.go:40] yaml: line 3: mapping values are not allowed in this context'
    rejects:
      - 'I0102 15:04:05.000000       1 main.go:40] read cloud.yaml: 3 lines'

  - class: cloud-config-invalid
    pattern: '(?i:environment variable|env var)s? "?(?P<setting>[A-Z][A-Z0-9_]+)"? (?:is required|must be|is empty|is missing)|\b(?P<setting>[A-Z][A-Z0-9]*_[A-Z0-9_]+)"? (?:env\w* (?:var\w* )?)?(?:is required|must be set)'
    summary: a variable that it needs is absent or wrong
    generic: true
    likely: true
    source: the words that the files in providers/ have in common
    matches:
      - 'F0102 15:04:05.000000       1 main.go:40] environment variable "NIMBUS_TOKEN" is required'
      - 'F0102 15:04:05.000000       1 main.go:40] NIMBUS_TOKEN must be set'
    rejects:
      - 'F0102 15:04:05.000000       1 main.go:40] a region is required'
  - class: cloud-config-invalid
    pattern: '\b(?P<setting>[A-Z][A-Z0-9]*_[A-Z0-9_]+)"? (?:env\w* (?:var\w* )?)?(?:is )?(?:not set|not defined|missing)\W*$|(?i:missing (?:required )?env\w*(?: var\w*)?):? "?(?P<setting>[A-Z][A-Z0-9]*_[A-Z0-9_]+)\W*$|\bno (?P<setting>[A-Z][A-Z0-9]*_[A-Z0-9_]+) configured\W*$'
    summary: a variable that it needs is absent
    generic: true
    likely: true
    source: cloudscale-ch/cloudscale-cloud-controller-manager@4f13bd9ed pkg/cloudscale_ccm/cloud.go; the words that the files in providers/ have in common
    matches:
      - 'F0102 15:04:05.000000       1 main.go:40] NIMBUS_TOKEN is not set'
      - 'F0102 15:04:05.000000       1 main.go:40] required environment variable "NIMBUS_TOKEN" not set'
      - 'F0102 15:04:05.000000       1 main.go:40] missing environment variable NIMBUS_TOKEN'
      - 'F0102 15:04:05.000000       1 main.go:40] no NIMBUS_TOKEN configured'
    rejects:
      - 'W0102 15:04:05.000000       1 main.go:40] NIMBUS_REGION is not set, using the default'

  # HTTP statuses, gRPC codes, and the words that clouds put beside them.
  - class: cloud-rate-limited
    pattern: '(?i)too ?many ?requests|(?:status|code|got|error|response|http)\W{1,3}429\b|\[429\]|rate[ _-]?limit[ _-]?(?:exceeded|reached|hit)|rate exceeded|\bthrottl(?:ed|ing)\b|code = ResourceExhausted'
    generic: true
    supersedes: [cloud-permission-denied, cloud-config-invalid, instance-not-found, network-failure]
    source: RFC 6585; grpc/grpc-go@v1.82.1 codes/code_string.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] GET https://api.cloud.example/v1/servers: 429 Too Many Requests'
      - 'E0102 15:04:05.000000       1 client.go:20] unexpected status code: 429'
      - 'E0102 15:04:05.000000       1 client.go:20] 403 Forbidden: rate limit exceeded'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] server 429 is being rebuilt'
      - 'E0102 15:04:05.000000       1 client.go:20] parsing API_RATE_LIMIT_QPS: invalid syntax'
  - class: cloud-config-invalid
    pattern: '(?i)\b401\b.{0,40}unauthori[sz]ed|(?:status|code|got|error|response|http)\W{1,3}401\b|\[401\]|(?:^|[(:] ?)unauthori[sz]ed\b|authentication (?:failed|error|required)|(?:unable|failed) to authenticate\W*(?:you\W*)?$|invalid[_ ](?:client|grant|token|credentials?|api[ _-]?key|api token|access token)|(?:token|credentials?|api key) (?:is |are |has |have )?(?:invalid|expired|not valid|revoked)|(?:expired|revoked) token|bad credentials|no credentials provided|code = Unauthenticated'
    summary: it cannot sign in to the cloud with these credentials
    advice: >-
      Check that the token, key or password is current, is for this account and endpoint, and was stored without quotation marks,
      a trailing newline or a second base64 encoding.
    generic: true
    supersedes: [cloud-permission-denied, instance-not-found, provider-id-invalid]
    source: RFC 9110; RFC 6749; grpc/grpc-go@v1.82.1 codes/code_string.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] GET https://api.cloud.example/v1/servers: 401 Unauthorized'
      - 'E0102 15:04:05.000000       1 client.go:20] oauth2: "invalid_client"'
      - 'E0102 15:04:05.000000       1 client.go:20] 403 Forbidden: the token has expired'
      - 'E0102 15:04:05.000000       1 client.go:20] rpc error: code = Unauthenticated desc = who is it'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] server 401 is being rebuilt'
  - class: cloud-config-invalid
    pattern: '(?i)\b(?:api[ _-]?key|access[ _-]?key(?: id)?|secret[ _-]?id) (?:is |was )?(?:not found|could not be found|does not exist)|(?:incorrect|invalid|wrong) user ?name or password|signature (?:does not|doesn''t) match'
    summary: the cloud does not know its credentials
    advice: >-
      Check that the key or user still exists, belongs to this account and endpoint, and is stored with its own secret or
      password.
    generic: true
    likely: true
    source: https://github.com/IBM-Cloud/terraform-provider-ibm/issues/3561; the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] Provided API key could not be found.'
      - 'E0102 15:04:05.000000       1 instances.go:20] incorrect username or password'
      - 'E0102 15:04:05.000000       1 instances.go:20] the signature does not match'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] the SSH key does not exist'
  - class: cloud-permission-denied
    pattern: '(?i)\b403\b.{0,40}forbidden|(?:status|code|got|error|response|http)\W{1,3}403\b|\[403\]|\(forbidden\)|^forbidden\b|access[ _]?(?:is )?denied|not authori[sz]ed to|insufficient (?:permissions?|privileges?|scopes?)|code = PermissionDenied'
    generic: true
    supersedes: [instance-not-found]
    source: RFC 9110; grpc/grpc-go@v1.82.1 codes/code_string.go
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] GET https://api.cloud.example/v1/servers: 403 Forbidden'
      - 'E0102 15:04:05.000000       1 client.go:20] rpc error: code = PermissionDenied desc = servers.list'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] server 403 is being rebuilt'
  - class: cloud-error
    pattern: '(?i)\b50[0234]\b.{0,3}(?:internal server|bad gateway|service unavailable|gateway time)|(?:status|code|got|error|response|http)\W{1,3}50[0234]\b|\[50[0234]\]'
    generic: true
    source: RFC 9110
    matches:
      - 'E0102 15:04:05.000000       1 client.go:20] GET https://api.cloud.example/v1/servers: 503 Service Unavailable'
      - 'E0102 15:04:05.000000       1 client.go:20] unexpected status code: 500'
    rejects:
      - 'E0102 15:04:05.000000       1 client.go:20] server 503 is being rebuilt'

  # What most providers say of an instance, in much the same words.
  - class: instance-ambiguous
    pattern: '(?i)(?:multiple|more than (?:one|1)|too many|several) (?:matching )?(?:instances?|servers?|vms?|virtual machines?)(?: |\W*$)|found (?:[2-9]|[1-9]\d+) (?:instances|servers|vms|virtual machines)\b'
    generic: true
    source: the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] found more than one server with that name'
      - 'E0102 15:04:05.000000       1 instances.go:20] found 2 servers with that name'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] found 0 servers with that name'
      - 'E0102 15:04:05.000000       1 instances.go:20] failed to list multiple instances: unexpected end of JSON input'
  - class: instance-ambiguous
    pattern: '(?i)\bexpected (?:exactly |only )?(?:one|1) (?:instance|server|vm|machine)\b[^:]{0,60}(?:got|found) (?:[2-9]|[1-9]\d+)\b|\b(?:instance|server|vm|machine) (?:name )?(?:\S+ )?is ambiguous|more then one result for VirtualMachine|(?:multiple|more than one) (?:matching )?machines?(?: |\W*$)'
    generic: true
    likely: true
    source: apache/cloudstack-go@e463cd1c0 cloudstack/VirtualMachineService.go; the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] expected 1 instance, got 2'
      - 'E0102 15:04:05.000000       1 instances.go:20] server name node-a is ambiguous'
      - 'E0102 15:04:05.000000       1 instances.go:20] There is more then one result for VirtualMachine UUID: 1b2c!'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] expected 1 instance, got 0'
      - 'E0102 15:04:05.000000       1 instances.go:20] certificate name web is ambiguous'
  - class: instance-has-no-address
    pattern: '(?i)\b(?:has|have|with) no (?:\w+ ){0,2}(?:address|addresses|ips?)\b|\bno (?:usable |suitable |private |internal )?(?:ip )?address(?:es)? (?:found|available|for)|(?:could not|couldn''t|unable to|failed to) (?:find|determine) (?:an? |any |the )?(?:suitable |private |internal )?(?:ip|ip address|address|addresses) (?:for|of)'
    generic: true
    likely: true
    source: the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] the server has no private IP address'
      - 'E0102 15:04:05.000000       1 instances.go:20] no address found'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] the load balancer is waiting for an address'
  - class: instance-has-no-address
    pattern: '(?i)\b(?:instance|server|vm|machine) (?:\S+ )?(?:has no|does not have|doesn''t have) (?:\w+ ){0,2}(?:network interfaces?|nics?)\b|(?:could not|couldn''t|unable to) find (?:an? |any |the )?(?:(?:primary|private|internal) )?(?:ipv[46] address|network interfaces?) (?:for|of) (?:the )?(?:instance|server|vm|machine)|\bno (?:private|internal) (?:ip|ipv4)(?: address)? found'
    generic: true
    likely: true
    source: deckhouse/yandex-cloud-controller-manager@8322153f9 pkg/cloudprovider/yandex/instances.go; UpCloudLtd/upcloud-cloud-controller-manager@d04f4e864 internal/instance/utils.go
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] instance 12 has no network interface attached'
      - 'E0102 15:04:05.000000       1 instances.go:20] could not find primary IPv4 address for instance: name=node-a'
      - 'E0102 15:04:05.000000       1 instances.go:20] server node-a doesn''t have private network interfaces'
      - 'E0102 15:04:05.000000       1 instances.go:20] no private IP found for server 12'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] could not find a network interface for the load balancer'
  - class: provider-id-empty
    pattern: '(?i)provider ?id(?:=|:? )""|provider[ _-]?id (?:is |cannot be |can not be |must not be )?(?:empty|not set|missing\W*$)|(?:empty|missing) provider[ _-]?id|empty ""|://\)?:\s*(?:"|$)'
    generic: true
    supersedes: [provider-id-invalid]
    source: the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] invalid providerID ""'
      - 'E0102 15:04:05.000000       1 instances.go:20] providerID cannot be empty'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] invalid providerID "k3s://node-a"'
  - class: provider-id-invalid
    pattern: '(?i)provider[ _-]?id\b[^:,]{0,120}(?:invalid|malformed|not valid|unexpected|(?:does not|doesn''t|did not|didn''t) (?:have|match|start|contain)|(?:must|should) (?:start|begin|be)|missing prefix)|provider[ _-]?id:? "?\w+://\S+ .{0,20}(?:invalid|malformed|not valid|(?:does not|doesn''t|did not|didn''t) (?:have|match|start|contain))|(?:invalid|malformed|unexpected|unsupported|missing prefix|(?:failed|unable) to (?:parse|split)|(?:cannot|can''t|could not|couldn''t) parse|error (?:parsing|splitting)|not a valid)[^:]{0,60}provider[ _-]?id'
    generic: true
    supersedes: [instance-not-found]
    source: the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] invalid providerID "other://node-a"'
      - 'E0102 15:04:05.000000       1 instances.go:20] can''t parse providerID "other://node-a"'
      - 'E0102 15:04:05.000000       1 instances.go:20] other://node-a is not a valid nimbus provider id'
      - 'E0102 15:04:05.000000       1 instances.go:20] providerID "other://node-a" does not start with nimbus://'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] looking the server up by providerID: invalid filter'
  - class: instance-not-found
    pattern: '(?i)\b(?:instance|server|vm|virtual machine)(?: (?:with|by) (?:the )?(?:name|id|uuid))?(?: \S+)? (?:was |is )?not found|\bno (?:matching )?(?:instance|server|vm|virtual machine)s? (?:was |were )?found|\bno such (?:instance|server|vm)\b|(?:could not|couldn''t|cannot|unable to) find (?:an? |the )?(?:instance|server|vm|virtual machine)(?: (?:with|named|for|by)\b[^:]*(?:(?:name|id): ?\S+|://\S+|: .*(?:not found|\b404\b).*)?$|\W*$)'
    generic: true
    source: the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] server "node-a" not found'
      - 'E0102 15:04:05.000000       1 instances.go:20] could not find a server named node-a'
      - 'E0102 15:04:05.000000       1 instances.go:20] server with name node-a not found'
      - 'E0102 15:04:05.000000       1 instances.go:20] unable to find instance by name: node-a'
      - 'E0102 15:04:05.000000       1 instances.go:20] could not find the server for node-a: 404 Not Found'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] network "private" not found'
      - 'E0102 15:04:05.000000       1 instances.go:20] could not find instance by name node-a: invalid character ''<'' looking for beginning of value'
  - class: instance-not-found
    pattern: '(?i)(?:^|: )(?:the )?(?:machine (?:\S+ )?(?:was |is )?not found|(?:instance|server|vm|machine) (?:\S+ )?does not exist\W*$)|\bno (?:instance|server|vm|machine)s? (?:matches|matching|named|with (?:the )?(?:name|id))\b|found (?:0|no) (?:instance|server|vm|machine)s?\b|\bexpected (?:exactly |only )?(?:one|1) (?:instance|server|vm|machine)\b[^:]{0,60}(?:got|found) 0\b'
    generic: true
    likely: true
    source: the words that the files in providers/ have in common
    matches:
      - 'E0102 15:04:05.000000       1 instances.go:20] machine node-a not found'
      - 'E0102 15:04:05.000000       1 instances.go:20] instance 12 does not exist'
      - 'E0102 15:04:05.000000       1 instances.go:20] no server matches the name node-a'
      - 'E0102 15:04:05.000000       1 instances.go:20] found 0 servers with that name'
      - 'E0102 15:04:05.000000       1 instances.go:20] expected 1 instance, got 0'
    rejects:
      - 'E0102 15:04:05.000000       1 instances.go:20] backend server 192.0.2.4 does not exist'
      - 'W0102 15:04:05.000000       1 instances.go:20] the instance 12 does not exist anymore'
