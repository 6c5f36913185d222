package remedy_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func startRegistry(t *testing.T, tags ...string) string {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	for _, tag := range tags {
		host := strings.TrimPrefix(server.URL, "http://")
		image := must(name.NewTag(host + "/zork/ccm:" + tag))
		must(0, remote.Write(image, empty.Image))
	}
	return server.URL
}

func TestEachFixMakesTheSmallestChangeAndIsUndone(t *testing.T) {
	mirror := startRegistry(t, "latest", "v1.33.9", "v1.33.10", "v1.34.2", "v1.34.10", "v1.34.11-rc.1", "v1.35.0")
	listed := remedy.Inputs{RegistryMirror: mirror}
	args := func(list string) string { return "containers: [{name: c, args: [" + list + "]}]" }
	image := func(tag string) string { return "containers: [{name: c, image: 'example.test/zork/ccm:" + tag + "'}]" }
	for _, test := range []struct {
		fix           cause.FixID
		detail        cause.Detail
		inputs        remedy.Inputs
		before, after string
		refusal       string
	}{
		{
			fix:    cause.Tolerate,
			detail: cause.Detail{Taints: []corev1.Taint{{Key: "k", Value: "true", Effect: "NoSchedule"}}},
			before: args("") + "\ntolerations: [{key: old}]",
			after:  args("") + "\ntolerations: [{key: old}, {key: k, operator: Exists, effect: NoSchedule}]",
		},
		{
			fix:     cause.Tolerate,
			detail:  cause.Detail{Taints: []corev1.Taint{{}}},
			before:  args(""),
			refusal: "every taint",
		},
		{
			fix:    cause.DropFlag,
			detail: cause.Detail{Flag: "port"},
			before: args("--port, '0', --secure-port=1"),
			after:  args("--secure-port=1"),
		},
		{
			fix:     cause.DropFlag,
			detail:  cause.Detail{Flag: "port"},
			before:  "containers: [{name: c, command: [sh, -c, ccm --port=0]}]",
			refusal: "change the script",
		},
		{
			fix:    cause.DropGate,
			detail: cause.Detail{FeatureGate: "Old"},
			before: args("'--feature-gates=A=true,Old=false,Older=true'"),
			after:  args("'--feature-gates=A=true,Older=true'"),
		},
		{
			fix:    cause.DropGate,
			detail: cause.Detail{FeatureGate: "Old"},
			before: args("--v=2, --feature-gates=Old=false"),
			after:  args("--v=2"),
		},
		{
			fix:    cause.EnableNodeController,
			before: args("'--controllers=service,route'"),
			after:  args("'--controllers=service,route,cloud-node'"),
		},
		{
			fix:    cause.EnableNodeController,
			before: args("'--controllers=*,-cloud-node,-route'"),
			after:  args("'--controllers=*,-route'"),
		},
		{
			fix:     cause.EnableNodeController,
			before:  args("--controllers=-cloud-node"),
			refusal: "by hand",
		},
		{
			fix:    cause.SetProvider,
			detail: cause.Detail{Provider: "bad"},
			inputs: remedy.Inputs{Provider: "zork"},
			before: args("--cloud, bad"),
			after:  args("--cloud, zork"),
		},
		{
			fix:     cause.SetProvider,
			detail:  cause.Detail{Provider: "bad"},
			before:  args("--cloud=bad"),
			refusal: "it needs --provider NAME",
		},
		{
			fix:    cause.UseListedTag,
			inputs: listed,
			before: image("release-v1.34"),
			after:  image("v1.34.10"),
		},
		{
			fix:     cause.UseListedTag,
			inputs:  listed,
			before:  image("v1.36.0"),
			refusal: "lists no release",
		},
		{
			fix:     cause.UseListedTag,
			inputs:  listed,
			before:  image("main"),
			refusal: "no version in its tag",
		},
		{
			fix:    cause.PinOlderVersion,
			inputs: listed,
			before: image("v1.34.10"),
			after:  image("v1.33.10"),
		},
		{
			fix:     cause.SetImage,
			before:  image("v1"),
			refusal: "it needs --image IMAGE",
		},
		{
			fix:    cause.RepointMount,
			detail: cause.Detail{HostPath: "/etc/c"},
			inputs: remedy.Inputs{HostPath: "/var/c"},
			before: hostFile,
			after:  strings.Replace(hostFile, "/etc/c", "/var/c", 1),
		},
		{
			fix:     cause.RepointMount,
			detail:  cause.Detail{HostPath: "/etc/c"},
			inputs:  remedy.Inputs{HostPath: "/etc/c"},
			before:  hostFile,
			refusal: "already made",
		},
		{
			fix:     cause.SupplyFile,
			detail:  cause.Detail{HostPath: "/etc/c"},
			before:  hostFile,
			refusal: "it needs --cloud-config FILE",
		},
		{
			fix:    cause.SupplyFile,
			detail: cause.Detail{HostPath: "/etc/c"},
			inputs: remedy.Inputs{CloudConfig: []byte("x")},
			before: hostFile,
			after: "containers: [{name: c, volumeMounts: [{name: v, mountPath: /c, subPath: cloud-config}]}]\n" +
				"volumes: [{name: v, secret: {secretName: ccm-v}}]",
		},
		{
			fix:    cause.MatchNodeLabels,
			detail: cause.Detail{Relabel: map[string]cause.Label{"master": {Key: "control-plane", Value: "true"}}},
			before: args("") + "\nnodeSelector: {master: '', os: linux}",
			after:  args("") + "\nnodeSelector: {control-plane: 'true', os: linux}",
		},
	} {
		t.Run(string(test.fix), func(t *testing.T) {
			c := clusterWith(deployment(test.before))
			expect := func(spec string) {
				t.Helper()
				got := must(yaml.Marshal(getCCM(t, c).Spec))
				want := must(yaml.Marshal(deployment(spec).Spec))
				if !bytes.Equal(got, want) {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			}
			option, err := plan(t, c, ccm, test.fix, test.detail, test.inputs).Choose("")
			expect(test.before)
			if test.refusal != "" {
				expectError(t, err, test.refusal)
				return
			}
			undo := apply(t, c, must(option, err))
			expect(test.after)
			revert(t, c, undo)
			expect(test.before)
			if pending, _, err := planUndo(t, c, undo); err != nil || len(pending) > 0 {
				t.Errorf("still to undo: %v, %v", pending, err)
			}
		})
	}
}

func TestAKeyJoinsASecretWithoutShowingOrLosingAny(t *testing.T) {
	ref := object.Ref{Kind: object.Secret, Namespace: ccm.Namespace, Name: "cloud"}
	d := deployment("containers: [{name: c, env: [{name: T, valueFrom: {secretKeyRef: {name: cloud, key: token}}}]}]")
	c := clusterWith(d, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name},
		Data:       map[string][]byte{"other": []byte("older-value")},
	})
	expect := func(want string) {
		t.Helper()
		if got := fmt.Sprintf("%q", kube.Data(must(c.Get(t.Context(), ref)))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	p := plan(t, c, ccm, cause.SupplyConfig, cause.Detail{Config: ref, Key: "token"}, remedy.Inputs{CloudConfig: []byte("newer-value\r\n")})
	undo := apply(t, c, must(p.Choose("")))
	expect(`map["other":"older-value" "token":"newer-value"]`)
	shown := string(must(json.Marshal([]any{p, undo})))
	for _, value := range []string{"older-value", "newer-value"} {
		if strings.Contains(shown, value) || strings.Contains(shown, base64.StdEncoding.EncodeToString([]byte(value))) {
			t.Errorf("%s shows in %s", value, shown)
		}
	}
	revert(t, c, undo)
	expect(`map["other":"older-value"]`)
}

func TestABarePodIsRecreated(t *testing.T) {
	ref := object.Ref{Kind: object.Pod, Namespace: ccm.Namespace, Name: "bare"}
	c := clusterWith(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}, Spec: podSpec(wrongProvider)})
	option := must(providerFix(t, c, ref, "zork"))
	flag := func() string { return must(c.Get(t.Context(), ref)).(*corev1.Pod).Spec.Containers[0].Args[0] }
	undo := apply(t, c, option)
	fixed := flag()
	revert(t, c, undo)
	if got, want := fmt.Sprintln(option.Changes[0].Action, fixed, flag()), "recreate --cloud=zork --cloud=bad\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWorkloadThatDoesNotRollLosesItsOldPods(t *testing.T) {
	d := deployment("containers: [{name: c}]")
	set := daemonSetLike(d)
	set.Spec.UpdateStrategy.Type = appsv1.OnDeleteDaemonSetStrategyType
	c := clusterWith(set, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: "ccm-1", Labels: d.Spec.Template.Labels},
		Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
	})
	ref := object.Ref{Kind: object.DaemonSet, Namespace: ccm.Namespace, Name: ccm.Name}
	apply(t, c, dnsFix(t, c, ref))
	if pods := must(c.PodsOf(t.Context(), set)); len(pods) > 0 {
		t.Errorf("%s is left", pods[0].Name)
	}
}

func TestAFixDoesNotStallBehindTheOldPod(t *testing.T) {
	d := deployment("hostNetwork: true\ncontainers: [{name: c, ports: [{containerPort: 10258}]}]")
	c := clusterWith(d, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: "ccm-1", Labels: d.Spec.Template.Labels},
		Spec:       corev1.PodSpec{NodeName: "a"},
	})
	apply(t, c, dnsFix(t, c, ccm))
	if workloads.KeepsOldPods(getCCM(t, c)) {
		t.Errorf("the strategy is %+v", getCCM(t, c).Spec.Strategy)
	}
}

func TestAnOwnerThatWouldRevertTheFixIsNamed(t *testing.T) {
	chart := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "helm.cattle.io/v1", "kind": "HelmChart", "metadata": map[string]any{"namespace": "kube-system", "name": "charted"},
	}}
	for want, annotations := range map[string]map[string]string{
		"":                                  nil,
		"the Helm release zork":             {"meta.helm.sh/release-name": "zork"},
		"the k3s or RKE2 HelmChart charted": {"meta.helm.sh/release-name": "charted"},
		"the Argo CD Application infra":     {"argocd.argoproj.io/tracking-id": "infra:apps/Deployment:kube-system/ccm"},
		"the Flux HelmRelease cloud":        {"meta.helm.sh/release-name": "zork", "helm.toolkit.fluxcd.io/name": "cloud"},
	} {
		d := deployment("containers: [{name: c}]")
		d.Annotations = annotations
		p := plan(t, clusterWith(d, chart.DeepCopy()), ccm, cause.UseNodeDNS, cause.Detail{}, remedy.Inputs{})
		patch := string(p.Options[0].Changes[0].Patch)
		if p.Owner != want || patch != `{"spec":{"template":{"spec":{"dnsPolicy":"Default"}}}}` {
			t.Errorf("got %q and %s, want %q", p.Owner, patch, want)
		}
	}
}
