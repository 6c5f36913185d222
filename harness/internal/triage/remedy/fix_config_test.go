package remedy_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

const refusal = "401 Unauthorized"

// misconfigured gives the recorded CCM other settings and another error. The text is a container's fields, and the pod's volumes.
func misconfigured(t *testing.T, complaint, text, volumes string) (*fakeapi.Server, cause.Cause) {
	t.Helper()
	s := fixtures.Load(t, "cloud-config-invalid.1", refusal, complaint)
	found, _ := diagnose.Run(s).FirstError()
	workload := s.Find(found.Object).(client.Object)
	spec := object.PodSpec(workload)
	other := podSpec("{containers: [{" + text + "}], volumes: [" + volumes + "]}")
	spec.Volumes = other.Volumes
	container := &spec.Containers[0]
	container.Args = append(container.Args, other.Containers[0].Args...)
	container.Env = other.Containers[0].Env
	container.EnvFrom = other.Containers[0].EnvFrom
	container.VolumeMounts = other.Containers[0].VolumeMounts

	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "kube-system", Name: name} }
	api := fakeapi.New(workload,
		&corev1.Secret{ObjectMeta: named("files"), Data: map[string][]byte{"cloud.conf": []byte("old-conf"), "ca.pem": []byte("old-ca")}},
		&corev1.ConfigMap{ObjectMeta: named("plain"), Data: map[string]string{"cloud.conf": "plain-conf", "zones": "plain-zones"}},
		&corev1.Secret{ObjectMeta: named("token"), Data: map[string][]byte{"API_TOKEN": []byte("old-token")}},
	)
	found, _ = diagnose.Run(s).FirstError()
	if found.ID != diagnose.CloudConfigInvalid {
		t.Fatalf("the cause is %q", found.ID)
	}
	return api, found
}

// seenBy works out the variables and files that the kubelet would give the container.
func seenBy(api *fakeapi.Server, ref object.Ref) map[string]string {
	spec := object.PodSpec(api.Get(ref))
	container := spec.Containers[0]
	secret := func(name string) map[string][]byte {
		return kube.Data(api.Get(object.Ref{Kind: object.Secret, Namespace: ref.Namespace, Name: name}))
	}
	seen := map[string]string{}
	for _, from := range container.EnvFrom {
		for key, value := range secret(from.SecretRef.Name) {
			seen[from.Prefix+key] = string(value)
		}
	}
	for _, variable := range container.Env {
		seen[variable.Name] = variable.Value
		if from := variable.ValueFrom; from != nil {
			seen[variable.Name] = string(secret(from.SecretKeyRef.Name)[from.SecretKeyRef.Key])
		}
	}
	for _, mount := range container.VolumeMounts {
		volume := spec.Volumes[slices.IndexFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		if volume.HostPath != nil {
			seen[mount.MountPath] = "on the node"
		}
		for file, content := range filesOf(api, ref.Namespace, &volume) {
			switch mount.SubPath {
			case "":
				seen[path.Join(mount.MountPath, file)] = content
			case file:
				seen[mount.MountPath] = content
			}
		}
	}
	return seen
}

func filesOf(api *fakeapi.Server, namespace string, volume *corev1.Volume) map[string]string {
	files := map[string]string{}
	for _, source := range podrefs.FileSources(namespace, volume) {
		for key, content := range kube.Data(api.Get(source.Object)) {
			if len(source.Items) == 0 {
				files[key] = string(content)
			}
			for _, item := range source.Items {
				if item.Key == key {
					files[item.Path] = string(content)
				}
			}
		}
	}
	return files
}

func planReplacement(t *testing.T, api *fakeapi.Server, found cause.Cause, content, setting string) (remedy.Option, error) {
	inputs := remedy.Inputs{CloudConfig: []byte(content), Setting: setting}
	return must(remedy.Make(t.Context(), api.Client(), found, inputs)).Choose(cause.ReplaceConfig)
}

const (
	readsFile   = "args: [--cloud-config=/etc/cloud/cloud.conf], "
	inFolder    = readsFile + "volumeMounts: [{name: v, mountPath: /etc/cloud}]"
	bySubPath   = readsFile + "volumeMounts: [{name: v, mountPath: /etc/cloud/cloud.conf, subPath: cloud.conf}]"
	fromSecret  = "{name: v, secret: {secretName: files}}"
	tokenByKey  = "env: [{name: API_TOKEN, valueFrom: {secretKeyRef: {name: token, key: API_TOKEN}}}]"
	theFile     = "/etc/cloud/cloud.conf"
	theVariable = "API_TOKEN"
)

func TestACorrectedSettingReplacesOnlyItselfTwiceAndIsUndone(t *testing.T) {
	for name, test := range map[string]struct{ complaint, container, volumes, named, replaced string }{
		"a Secret":    {container: inFolder, volumes: fromSecret, replaced: theFile},
		"a ConfigMap": {container: inFolder, volumes: "{name: v, configMap: {name: plain}}", replaced: theFile},
		"a subPath":   {container: bySubPath, volumes: fromSecret, replaced: theFile},
		"its only item": {
			container: inFolder, replaced: theFile,
			volumes: "{name: v, secret: {secretName: files, items: [{key: cloud.conf, path: cloud.conf}]}}",
		},
		"one of two items": {
			container: inFolder, named: theFile, replaced: theFile,
			volumes: "{name: v, secret: {secretName: files, items: [{key: cloud.conf, path: cloud.conf}, {key: ca.pem, path: tls/ca}]}}",
		},
		"a projection": {
			container: inFolder, replaced: theFile,
			volumes: "{name: v, projected: {sources: [{secret: {name: files}}, {configMap: {name: plain}}]}}",
		},
		"a folder of the node": {container: inFolder, volumes: "{name: v, hostPath: {path: /etc/kubernetes}}", replaced: theFile},
		"a file of the node": {
			container: readsFile + "volumeMounts: [{name: v, mountPath: /etc/cloud/cloud.conf}]",
			volumes:   "{name: v, hostPath: {path: /etc/cloud.conf, type: File}}", replaced: theFile,
		},
		"a secretKeyRef": {container: tokenByKey, replaced: theVariable},
		"a literal":      {container: "env: [{name: REGION, value: north}, {name: API_TOKEN, value: x}]", replaced: theVariable},
		"envFrom":        {container: "envFrom: [{prefix: MY_, secretRef: {name: token}}]", replaced: "MY_API_TOKEN"},
		"a file that a variable names": {
			container: "env: [{name: KEY_PATH, value: /keys/ca.pem}], volumeMounts: [{name: v, mountPath: /keys}]",
			volumes:   fromSecret, replaced: "/keys/ca.pem",
		},
		"the one that the operator names": {
			container: inFolder + ", " + tokenByKey, volumes: fromSecret, named: theVariable, replaced: theVariable,
		},
		"the one that the error names": {
			complaint: refusal + " with API_TOKEN", container: inFolder + ", " + tokenByKey, volumes: fromSecret, replaced: theVariable,
		},
	} {
		t.Run(name, func(t *testing.T) {
			api, found := misconfigured(t, cmp.Or(test.complaint, refusal), test.container, test.volumes)
			original := object.PodSpec(api.Get(found.Object))
			want := seenBy(api, found.Object)
			var undos []remedy.Undo
			for _, content := range []string{"still-wrong", "right-at-last"} {
				option, err := planReplacement(t, api, found, content, test.named)
				if err != nil {
					t.Fatal(err)
				}
				undos = append(undos, apply(t, api.Client(), option))
				want[test.replaced] = content
				if got := seenBy(api, found.Object); !maps.Equal(got, want) {
					t.Errorf("the container sees %q, want %q", got, want)
				}
				shown := string(must(json.Marshal([]any{option, undos})))
				if strings.Contains(shown, content) || strings.Contains(shown, "old-") {
					t.Errorf("a value is in %s", shown)
				}
				_, err = planReplacement(t, api, found, content, test.named)
				expectError(t, err, "has this content already")
			}
			for _, undo := range slices.Backward(undos) {
				revert(t, api.Client(), undo)
			}
			if got := object.PodSpec(api.Get(found.Object)); !equality.Semantic.DeepEqual(got, original) {
				t.Errorf("the undo leaves %v, want %v", got, original)
			}
			first, second := "Secret kube-system/"+found.Object.Name+"-corrected-1", "Secret kube-system/"+found.Object.Name+"-corrected-2"
			patch := "PATCH " + found.Object.String()
			expectWrites(t, api, "POST "+first, patch, "POST "+second, patch, patch, "DELETE "+second, patch, "DELETE "+first)
		})
	}
}

func TestNoSettingIsGuessedOrGivenTheWrongKindOfContent(t *testing.T) {
	both := inFolder + ", " + tokenByKey
	for name, test := range map[string]struct{ container, volumes, content, named, want string }{
		"two candidates": {both, fromSecret, "x", "", "name it with --setting: /etc/cloud/cloud.conf or API_TOKEN"},
		"two keys":       {"envFrom: [{secretRef: {name: files}}]", "", "x", "", "name it with --setting: ca.pem or cloud.conf"},
		"another name":   {both, fromSecret, "x", "TOKEN", "--setting has to be /etc/cloud/cloud.conf or API_TOKEN"},
		"a whole file":   {tokenByKey, "", "[Global]\ntoken = x\n", "", "its value and nothing else"},
		"an assignment":  {tokenByKey, "", "API_TOKEN=x\n", "", "its value and nothing else"},
		"a manifest":     {inFolder, fromSecret, "apiVersion: v1\nkind: Secret\n", "", "the manifest of a Secret"},
		"a written file": {inFolder, "{name: v, emptyDir: {}}", "x", "", "has no fix named"},
		"no setting":     {"", "", "x", "", "has no fix named"},
	} {
		t.Run(name, func(t *testing.T) {
			api, found := misconfigured(t, refusal, test.container, test.volumes)
			_, err := planReplacement(t, api, found, test.content, test.named)
			expectError(t, err, test.want)
		})
	}
}

func TestTheManualStepsFollowAProjectedFile(t *testing.T) {
	const projected = "{name: v, projected: {sources: [{secret: {name: files}}, " +
		"{secret: {name: new, items: [{key: a, path: cloud.conf}]}}]}}"
	_, found := misconfigured(t, refusal, inFolder, projected)
	if steps := strings.Join(found.Fixes[1].Steps, "\n"); !strings.Contains(steps, "the key a of Secret kube-system/new") {
		t.Errorf("the steps are:\n%s", steps)
	}
}

func TestTheCommandAsksForASettingOnlyWhereThereIsAChoice(t *testing.T) {
	for container, want := range map[string]string{
		tokenByKey:                   "--cloud-config FILE",
		inFolder + ", " + tokenByKey: "--cloud-config FILE --setting NAME",
	} {
		if _, found := misconfigured(t, refusal, container, fromSecret); found.Fixes[0].Needs != want {
			t.Errorf("%s needs %q, want %q", container, found.Fixes[0].Needs, want)
		}
	}
}
