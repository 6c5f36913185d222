package remedy_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

const hostFile = "containers: [{name: c, volumeMounts: [{name: v, mountPath: /c}]}]\nvolumes: [{name: v, hostPath: {path: /etc/c}}]"

var fileSecret = object.Ref{Kind: object.Secret, Namespace: ccm.Namespace, Name: "ccm-v"}

func fileFix(t *testing.T, c *kube.Client, ref object.Ref, content string) remedy.Option {
	p := plan(t, c, ref, cause.SupplyFile, cause.Detail{HostPath: "/etc/c"}, remedy.Inputs{CloudConfig: []byte(content)})
	return must(p.Choose(""))
}

// eachKind runs a test on a patched workload and on the two that are recreated, each with the wrong provider.
func eachKind(t *testing.T, name string, test func(*testing.T, *fakeapi.Server, object.Ref)) {
	for _, ref := range []object.Ref{ccm, barePod, bareJob} {
		runWithFakeClock(t, ref.Kind+" "+name, func(t *testing.T) {
			test(t, fakeapi.New(deployment(wrongProvider), slowPod(wrongProvider), job(wrongProvider)), ref)
		})
	}
}

// editTimes are the moments at which somebody else may edit an object that is about to be changed.
var editTimes = map[string]func(api *fakeapi.Server, edit func()){
	"while the prompt waits": func(_ *fakeapi.Server, edit func()) { edit() },
	"just before the write": func(api *fakeapi.Server, edit func()) {
		once := sync.OnceFunc(edit)
		api.BeforeWrite = func(string, object.Ref) { once() }
	},
}

// eachDirection plans a fix or its undo, and gives the test what would follow the prompt.
func eachDirection(t *testing.T, name string, test func(t *testing.T, api *fakeapi.Server, ref object.Ref, run func() error, to string)) {
	eachKind(t, "fixed, "+name, func(t *testing.T, api *fakeapi.Server, ref object.Ref) {
		option := must(providerFix(t, api.Client(), ref, "zork"))
		test(t, api, ref, func() error { return tryApply(t, api.Client(), option) }, "zork")
	})
	eachKind(t, "undone, "+name, func(t *testing.T, api *fakeapi.Server, ref object.Ref) {
		undo := apply(t, api.Client(), must(providerFix(t, api.Client(), ref, "zork")))
		_, run, err := planUndo(t, api.Client(), undo)
		test(t, api, ref, must(run, err), "bad")
	})
}

func editMetadata(o client.Object) {
	o.SetLabels(map[string]string{"team": "cloud"})
	o.SetAnnotations(map[string]string{"ticket": "12"})
	o.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "v1", Kind: object.ConfigMap, Name: "stack", UID: "1"}})
}

func expectMetadata(t *testing.T, o client.Object) {
	t.Helper()
	if o == nil {
		t.Fatal("the object is lost")
	}
	got := fmt.Sprint(o.GetLabels(), o.GetAnnotations(), len(o.GetOwnerReferences()))
	if got != "map[team:cloud] map[ticket:12] 1" {
		t.Errorf("its labels, annotations and owners are %s", got)
	}
}

func TestAnEditOfTheMetadataIsKept(t *testing.T) {
	for when, schedule := range editTimes {
		eachDirection(t, when, func(t *testing.T, api *fakeapi.Server, ref object.Ref, run func() error, to string) {
			schedule(api, func() { api.Edit(ref, editMetadata) })
			if err := run(); err != nil {
				t.Fatal(err)
			}
			expectProvider(t, api, ref, to)
			expectMetadata(t, api.Get(ref))
		})
	}
}

func TestAnEditOfTheSpecStopsTheChange(t *testing.T) {
	for when, schedule := range editTimes {
		eachDirection(t, when, func(t *testing.T, api *fakeapi.Server, ref object.Ref, run func() error, _ string) {
			earlier := api.Writes()
			schedule(api, func() {
				api.Edit(ref, func(o client.Object) { object.PodSpec(o).Containers[0].Args = []string{"--cloud=theirs"} })
			})
			expectError(t, run(), "nothing was changed")
			expectWrites(t, api, earlier...)
			expectProvider(t, api, ref, "theirs")
		})
	}
}

func TestALabelAddedWhileThePodStopsIsKept(t *testing.T) {
	runWithFakeClock(t, "fix", func(t *testing.T) {
		api := fakeapi.New(slowPod(wrongProvider))
		time.AfterFunc(time.Minute, func() { api.Edit(barePod, editMetadata) })
		apply(t, api.Client(), must(providerFix(t, api.Client(), barePod, "zork")))
		expectMetadata(t, api.Get(barePod))
	})
}

func TestAnUndoDeletesNoSecretThatWasJustEdited(t *testing.T) {
	edits := map[string]func(client.Object){
		"a label": editMetadata,
		"a key":   func(o client.Object) { o.(*corev1.Secret).Data["theirs"] = []byte("value") },
	}
	for what, edit := range edits {
		for when, schedule := range editTimes {
			runWithFakeClock(t, what+" "+when, func(t *testing.T) {
				api := fakeapi.New(deployment(hostFile))
				undo := apply(t, api.Client(), fileFix(t, api.Client(), ccm, "a value"))
				_, run, err := planUndo(t, api.Client(), undo)
				schedule(api, func() { api.Edit(fileSecret, edit) })
				expectError(t, must(run, err)(), "someone else has changed it")
				if api.Get(fileSecret) == nil {
					t.Error("the Secret is gone")
				}
			})
		}
	}
}

func TestAKeyThatWasJustSetIsNotOverwritten(t *testing.T) {
	for when, schedule := range editTimes {
		runWithFakeClock(t, when, func(t *testing.T) {
			secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: fileSecret.Namespace, Name: fileSecret.Name}}
			api := fakeapi.New(deployment(hostFile), secret)
			option := fileFix(t, api.Client(), ccm, "ours")
			schedule(api, func() {
				theirs := map[string][]byte{"cloud-config": []byte("theirs")}
				api.Edit(fileSecret, func(o client.Object) { o.(*corev1.Secret).Data = theirs })
			})
			expectError(t, tryApply(t, api.Client(), option), "nothing was changed")
			expectWrites(t, api)
		})
	}
}

func TestOfTwoFixesAtOnceOneWinsAndTheOtherSaysSoAtOnce(t *testing.T) {
	eachKind(t, "fixed twice", func(t *testing.T, api *fakeapi.Server, ref object.Ref) {
		// Neither writes before both have passed every check.
		bothWrite := make(chan struct{})
		api.BeforeWrite = func(method string, _ object.Ref) {
			if method != http.MethodPost {
				<-bothWrite
			}
		}
		time.AfterFunc(time.Second, func() { close(bothWrite) })

		providers := []string{"zork", "quux"}
		var failures [2]error
		var took [2]time.Duration
		var fixes sync.WaitGroup
		for i, provider := range providers {
			option := must(providerFix(t, api.Client(), ref, provider))
			fixes.Go(func() {
				start := time.Now()
				failures[i] = tryApply(t, api.Client(), option)
				took[i] = time.Since(start)
			})
		}
		fixes.Wait()

		winner, loser := 0, 1
		if failures[0] != nil {
			winner, loser = 1, 0
		}
		if failures[winner] != nil || took[loser] > 2*time.Second {
			t.Errorf("got %v after %v", failures, took)
		}
		expectError(t, failures[loser], "nothing was changed")
		expectProvider(t, api, ref, providers[winner])
	})
}
