package input_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func TestWhatIsDroppedIsRemembered(t *testing.T) {
	const objects = `kind: Secret
metadata:
  namespace: ns
  name: cloud
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData": {"token": "v1-older"}}'}
data: {token: djItZGVjb2RlZA==, edited: <v3-not-base64>}
stringData: {pin: 44444444}
---
kind: ConfigMap
metadata: {namespace: ns, name: settings}
data: {region: v5-east}
binaryData: {blob: /w==}
---
kind: Pod
metadata: {namespace: ns, name: shop}
spec:
  containers:
    - name: c
      command: [sh, -c, 'serve --port 80 --api-key v6-flag --password="v7-flag"']
      env: [{name: DB_PASSWORD, value: v8-env}, {name: DB, value: 'v9://a:b@c'}, {name: COLOUR, value: blue}]
status: {phase: Running}
---
kind: Deployment
metadata:
  namespace: ns
  name: shop
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"spec": {"template": {"spec": {"containers": [{"env": [{"name": "TOKEN", "value": "va-applied"}]}]}}}}
`
	s := must(input.Read(t.Context(), []string{"-"}, strings.NewReader(objects), workloads.Suspects()))
	var configs []string
	for _, config := range s.Configs {
		configs = append(configs, fmt.Sprint(config.Ref, config.Keys))
	}
	if got, want := strings.Join(configs, ", "), "ConfigMap ns/settings [blob region], Secret ns/cloud [edited pin token]"; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	want := "[{ConfigMap blob /w==} {Secret pin 44444444} {Secret edited <v3-not-base64>} " +
		"{Secret token v1-older} {Secret token v2-decoded} {ConfigMap region v5-east} " +
		"{env api-key v6-flag} {env password v7-flag} {env DB_PASSWORD v8-env} {env DB v9://a:b@c} {env TOKEN va-applied}]"
	if got := fmt.Sprint(s.Values); got != want || s.Partial {
		t.Errorf("got %s, partial: %t\nwant %s", got, s.Partial, want)
	}
}
