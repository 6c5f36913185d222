//go:build helm

package source_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/source"
)

func TestHelmGetsNoCommandThatWouldDeleteSomething(t *testing.T) {
	const (
		secret     = "---\n{apiVersion: v1, kind: Secret, metadata: {name: extra}}\n"
		ofTemplate = "---\n# Source: zork-ccm/templates/ccm.yaml\n"
	)
	secretWith := func(old, replacement string) string { return strings.Replace(secret, old, replacement, 1) }
	randomlyNamed := secretWith("extra", "a{{ randAlpha 9 }} ")
	for name, test := range map[string]struct {
		more extras
		lost string
	}{
		"an object": {extras{manifest: secret}, "Secret extra"},
		"a field":   {extras{manifest: "      priorityClassName: high\n"}, "priorityClassName"},
		"a label": {extras{template: secret, manifest: secretWith("extra", "extra, labels: {team: a}")},
			"Secret extra's metadata.labels.team"},
		"a key": {extras{template: secret, manifest: secretWith("}}", "}, stringData: {key: "+credential+"}}")},
			"Secret extra's stringData.key"},

		"a subchart's object": {extras{manifest: secretWith("---\n", "---\n# Source: zork-ccm/charts/agent/templates/a.yaml\n")}, ""},
		"a random name":       {extras{template: randomlyNamed, manifest: secretWith("---\n", ofTemplate)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			advice := advise(t, clusterWith(installedWith(test.more)), deployment(ofRelease, installedArgs...), useNodeDNS, source.Inputs{})
			notes := strings.Join(advice.Notes, "|")
			isHarmless := test.lost == ""
			isNamed := strings.Contains(notes, "may delete "+test.lost+". ")
			if (advice.Command != "") != isHarmless || isNamed == isHarmless || len(advice.Settings) != 1 {
				t.Errorf("got %+v", advice)
			}
			if strings.Contains(notes, credential) {
				t.Errorf("the credential is in %s", notes)
			}
		})
	}
}

// login is a Secret as the cluster has it.
func login(password string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: "login"},
		Data:       map[string][]byte{"password": []byte(password)},
	}
}

func TestHelmGetsNoCommandThatWouldChangeSomethingElse(t *testing.T) {
	secret := func(metadata, password string) string {
		return "---\napiVersion: v1\nkind: Secret\nmetadata: {name: login" + metadata + "}\nstringData: {password: " + password + "}\n"
	}
	plain := secret("", "a")
	for name, test := range map[string]struct {
		template, manifest, password string
		hasCommand                   bool
		want                         string
	}{
		"a changed field":  {template: "      subdomain: a\n", manifest: "      subdomain: b\n", want: "may change subdomain. "},
		"a removed field":  {template: "      subdomain: a\n", want: "may change subdomain. "},
		"a removed object": {template: plain, want: "may create Secret login. "},
		"a changed Secret": {template: plain, manifest: secret("", credential), password: credential,
			want: "may change Secret login's stringData.password. "},
		"a changed label": {template: secret(", labels: {team: a}", "a"), manifest: secret(", labels: {team: b}", "a"),
			want: "may change Secret login's metadata.labels.team. "},
		"what only an install has": {template: "{{ if .Release.IsInstall }}\n" + plain + "{{ end }}", manifest: plain, password: "a",
			want: "may delete Secret login. "},
		"a Secret that was edited": {template: plain, manifest: plain, password: credential,
			want: "differs from the release in Secret login's data.password, "},

		"a Secret that was deleted": {template: plain, manifest: plain, hasCommand: true, want: "also creates Secret login, "},
		"a subchart's object": {manifest: strings.Replace(plain, "\n", "\n# Source: zork-ccm/charts/agent/templates/a.yaml\n", 1),
			password: "a", hasCommand: true, want: "has changed a subchart's Secret login, "},
		"the day of the install": {template: secret(`, annotations: {at: "{{ now | date "2006-01-02" }}"}`, "a"),
			manifest: secret(`, annotations: {at: "2020-01-02"}`, "a"), hasCommand: true},
		"a chart that refuses an upgrade here": {template: `{{ if .Release.IsUpgrade }}{{ fail "" }}{{ end }}`, hasCommand: true},
	} {
		t.Run(name, func(t *testing.T) {
			objects := []client.Object{installedWith(extras{template: test.template, manifest: test.manifest})}
			if test.password != "" {
				objects = append(objects, login(test.password))
			}
			advice := advise(t, clusterWith(objects...), deployment(ofRelease, installedArgs...), useNodeDNS, source.Inputs{})
			isNamed := strings.Contains(strings.Join(advice.Notes, "|"), test.want)
			if (advice.Command != "") != test.hasCommand || !isNamed || len(advice.Settings) != 1 {
				t.Errorf("got %+v", advice)
			}
			whole := string(must(json.Marshal(advice)))
			if strings.Contains(whole, credential) || strings.Contains(whole, base64.StdEncoding.EncodeToString([]byte(credential))) {
				t.Errorf("the credential is in %s", whole)
			}
		})
	}
}

func TestHelmGetsNoCommandThatWouldRevertAnEarlierFix(t *testing.T) {
	edited := deployment(ofRelease, installedArgs[0])
	if advice := advise(t, clusterWith(installed()), edited, useNodeDNS, source.Inputs{}); advice.Command != "" {
		t.Errorf("got %+v", advice)
	}

	edited = deployment(ofRelease, installedArgs...)
	edited.Spec.Template.Spec.DNSPolicy = corev1.DNSNone
	if advice := advise(t, clusterWith(installed()), edited, useNodeDNS, source.Inputs{}); advice.Command == "" || len(advice.Notes) > 0 {
		t.Errorf("after an edit of the fix's own field, got %+v", advice)
	}
}

func TestHelmGetsNoCommandThatWouldDropReusedDefaults(t *testing.T) {
	old := revisionWith(extras{version: "1.0.0"}, 1, "superseded", "", installedArgs...)
	reused := extras{defaults: strings.Replace(defaults, "[]", string(must(json.Marshal(installedArgs))), 1)}
	adviseAfter := func(upgrade extras, fix func(*corev1.PodSpec)) *source.Advice {
		c := clusterWith(old.DeepCopy(), revisionWith(upgrade, 2, "deployed", "", installedArgs...))
		return advise(t, c, deployment(ofRelease, installedArgs...), fix, source.Inputs{})
	}
	advice := adviseAfter(reused, dropOld)
	if advice.Command != "" || !strings.Contains(strings.Join(advice.Notes, "|"), "the defaults of version 1.0.0") {
		t.Errorf("got %+v", advice)
	}
	if advice := adviseAfter(reused, useNodeDNS); advice.Command == "" {
		t.Errorf("where the values can be reused, got %+v", advice)
	}
	if advice := adviseAfter(extras{}, dropOld); advice.Command == "" {
		t.Errorf("after an upgrade with the new defaults, got %+v", advice)
	}
}

func TestHelmAdviceNamesWhatAnyUpgradeChanges(t *testing.T) {
	const secret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: login%s}, stringData: {password: a%s }}\n"
	for _, test := range []struct{ metadata, password, want string }{
		{"", "{{ randAlphaNum 16 }}", "Any upgrade also changes Secret login: "},
		{"", `{{ lookup "v1" "Secret" "a" "login" | default (randAlphaNum 16) }}`, "Secret login, unless the chart looks up"},
		{", annotations: {helm.sh/hook: pre-install}", "{{ randAlphaNum 16 }}", ""},
		{"", "b", ""},
	} {
		more := extras{template: fmt.Sprintf(secret, test.metadata, test.password)}
		if isHook := test.metadata != ""; !isHook {
			more.manifest = fmt.Sprintf(secret, "", "b")
		}
		c := clusterWith(installedWith(more), login("ab"))
		advice := advise(t, c, deployment(ofRelease, installedArgs...), useNodeDNS, source.Inputs{})
		notes := strings.Join(advice.Notes, "|")
		if advice.Command == "" || !strings.Contains(notes, test.want) || (notes == "") != (test.want == "") {
			t.Errorf("%s: got %+v", test.password, advice)
		}
	}
}
