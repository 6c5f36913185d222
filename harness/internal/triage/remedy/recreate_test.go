package remedy_test

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

var (
	barePod = object.Ref{Kind: object.Pod, Namespace: ccm.Namespace, Name: ccm.Name}
	bareJob = object.Ref{Kind: object.Job, Namespace: ccm.Namespace, Name: ccm.Name}
)

const wrongProvider = "containers: [{name: c, args: [--cloud=bad]}]"

// slowPod takes ten minutes to stop.
func slowPod(spec string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: ccm.Name},
		Spec:       podSpec(spec + "\nnodeName: node-1\nterminationGracePeriodSeconds: 600"),
	}
}

func job(spec string) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: ccm.Name},
		Spec:       batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: podSpec(spec)}},
	}
}

func providerFix(t *testing.T, c *kube.Client, ref object.Ref, provider string) (remedy.Option, error) {
	return plan(t, c, ref, cause.SetProvider, cause.Detail{Provider: "bad"}, remedy.Inputs{Provider: provider}).Choose("")
}

// expectProvider looks an hour later, when any deletion has ended.
func expectProvider(t *testing.T, api *fakeapi.Server, ref object.Ref, want string) {
	t.Helper()
	time.Sleep(time.Hour)
	o := api.Get(ref)
	if o == nil || o.GetDeletionTimestamp() != nil {
		t.Fatalf("%s is lost, after %q", ref, api.Writes())
	}
	if got := object.PodSpec(o).Containers[0].Args[0]; got != "--cloud="+want {
		t.Errorf("%s has %s, want %s", ref, got, want)
	}
}

func TestAPodThatIsSlowToStopIsRecreatedAndRestored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := fakeapi.New(slowPod(wrongProvider))
		c := api.Client()
		option := must(providerFix(t, c, barePod, "zork"))
		start := time.Now()
		undo := apply(t, c, option)
		if took := time.Since(start); took < 10*time.Minute {
			t.Errorf("the pod got only %s to stop", took)
		}
		if !strings.Contains(option.Afterwards, "may take 10m0s to stop") {
			t.Errorf("the plan says %q", option.Afterwards)
		}
		expectProvider(t, api, barePod, "zork")
		revert(t, c, undo)
		expectProvider(t, api, barePod, "bad")
	})
}

func TestARecreationThatCouldNotFinishDoesNotBegin(t *testing.T) {
	addFinalizer := func(api *fakeapi.Server, ref object.Ref) {
		api.Edit(ref, func(o client.Object) { o.SetFinalizers([]string{"example.test/hold"}) })
	}
	for name, test := range map[string]struct {
		ref   object.Ref
		block func(*fakeapi.Server, object.Ref)
		says  string
	}{
		"a pod's finalizer": {barePod, addFinalizer, "example.test/hold"},
		"a Job's finalizer": {bareJob, addFinalizer, "example.test/hold"},
		"a silent kubelet": {barePod, func(api *fakeapi.Server, _ object.Ref) {
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}}
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
			api.Add(node)
		}, "the kubelet of node-1 does not report"},
		"a quota": {bareJob, func(api *fakeapi.Server, _ object.Ref) {
			api.Admit = func(client.Object) error { return forbidden("exceeded quota") }
		}, "exceeded quota"},
		"a policy on its name": {barePod, func(api *fakeapi.Server, ref object.Ref) {
			api.Admit = func(o client.Object) error {
				if o.GetName() == ref.Name {
					return forbidden("this name is reserved")
				}
				return nil
			}
		}, "this name is reserved"},
	} {
		runWithFakeClock(t, name+" in a fix", func(t *testing.T) {
			api := fakeapi.New(slowPod(wrongProvider), job(wrongProvider))
			option := must(providerFix(t, api.Client(), test.ref, "zork"))
			test.block(api, test.ref)
			expectError(t, tryApply(t, api.Client(), option), test.says)
			expectWrites(t, api)
		})
		runWithFakeClock(t, name+" in an undo", func(t *testing.T) {
			api := fakeapi.New(slowPod(wrongProvider), job(wrongProvider))
			undo := apply(t, api.Client(), must(providerFix(t, api.Client(), test.ref, "zork")))
			fixWrites := api.Writes()
			test.block(api, test.ref)
			expectError(t, tryRevert(t, api.Client(), undo), test.says)
			expectWrites(t, api, fixWrites...)
		})
	}
}

func TestThePlanNamesAFinalizer(t *testing.T) {
	pod := slowPod(wrongProvider)
	pod.Finalizers = []string{"example.test/hold"}
	_, err := providerFix(t, fakeapi.New(pod).Client(), barePod, "zork")
	expectError(t, err, "example.test/hold")
}

func TestAPodThatIsRefusedAfterAllComesBackAsItWas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := fakeapi.New(slowPod(wrongProvider))
		api.BeforeWrite = func(string, object.Ref) {
			api.Admit = func(o client.Object) error {
				if object.PodSpec(o).Containers[0].Args[0] == "--cloud=zork" {
					return forbidden("a new policy")
				}
				return nil
			}
		}
		err := tryApply(t, api.Client(), must(providerFix(t, api.Client(), barePod, "zork")))
		expectError(t, err, "created again as it was")
		if errors.Is(err, remedy.ErrNothingChanged) {
			t.Errorf("it denies the deletion: %v", err)
		}
		expectProvider(t, api, barePod, "bad")
	})
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestARecreationOutlastsABadConnection(t *testing.T) {
	errBroken := errors.New("the connection broke")
	for _, method := range []string{http.MethodDelete, http.MethodPost} {
		runWithFakeClock(t, "the answer to "+method+" is lost, and all for a minute after it", func(t *testing.T) {
			api := fakeapi.New(slowPod(wrongProvider))
			api.Admit = func(o client.Object) error { // As a real server does, it fills in a default.
				object.PodSpec(o).DNSPolicy = corev1.DNSClusterFirst
				return nil
			}
			var downUntil time.Time
			api.BeforeWrite = func(sent string, _ object.Ref) {
				if sent == method && downUntil.IsZero() {
					downUntil = time.Now().Add(time.Minute)
				}
			}
			c := fakeapi.ClientOf(transport(func(r *http.Request) (*http.Response, error) {
				if time.Now().Before(downUntil) {
					return nil, errBroken
				}
				response, err := api.RoundTrip(r)
				if time.Now().Before(downUntil) {
					return nil, errBroken
				}
				return response, err
			}))
			apply(t, c, must(providerFix(t, c, barePod, "zork")))
			expectProvider(t, api, barePod, "zork")
		})
	}
}

func TestAnotherCreatorIsNamedAndNotWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api := fakeapi.New(job(wrongProvider))
		api.BeforeWrite = func(method string, _ object.Ref) {
			if method == http.MethodPost && api.Get(bareJob) == nil {
				api.Add(job(wrongProvider))
			}
		}
		start := time.Now()
		err := tryApply(t, api.Client(), must(providerFix(t, api.Client(), bareJob, "zork")))
		expectError(t, err, "someone else created another")
		if took := time.Since(start); took > time.Second {
			t.Errorf("it hung for %s", took)
		}
	})
}

// This is a file as users have stored it. It has to keep working, digests included.
func TestAStoredUndoFileOfARecreation(t *testing.T) {
	stored := must(remedy.ParseUndo(must(os.ReadFile("testdata/undo-v1-recreate.json"))))
	for name, podIsLost := range map[string]bool{"after the fix": false, "after a fix that lost the pod": true} {
		runWithFakeClock(t, name, func(t *testing.T) {
			original := slowPod(hostFile)
			original.Labels = map[string]string{"app": "ccm"}
			api := fakeapi.New(original)
			apply(t, api.Client(), fileFix(t, api.Client(), barePod, "a value"))
			if podIsLost {
				api.Remove(barePod)
			}
			revert(t, api.Client(), stored)
			pod := api.Get(barePod).(*corev1.Pod)
			if pod.Spec.Volumes[0].HostPath == nil || pod.Labels["app"] != "ccm" || api.Get(fileSecret) != nil {
				t.Errorf("got the pod %v, and the Secret %v", pod, api.Get(fileSecret))
			}
		})
	}
}

func TestARecreationThatHasToGiveUpSaysThatThePodIsDeleted(t *testing.T) {
	for name, block := range map[string]func(*fakeapi.Server){
		"every pod is refused": func(api *fakeapi.Server) {
			api.Admit = func(client.Object) error { return forbidden("a new policy") }
		},
		"the old pod never goes": func(api *fakeapi.Server) {
			api.Edit(barePod, func(o client.Object) { o.SetDeletionTimestamp(&metav1.Time{Time: time.Now().Add(24 * time.Hour)}) })
		},
	} {
		runWithFakeClock(t, name, func(t *testing.T) {
			api := fakeapi.New(slowPod(wrongProvider))
			time.AfterFunc(time.Minute, func() { block(api) })
			recorded := false
			record := func(remedy.Recreation) (func(), error) {
				recorded = true
				return func() { recorded = false }, nil
			}
			applier := remedy.Applier{Client: api.Client(), Record: record}
			err := applier.Apply(t.Context(), must(providerFix(t, api.Client(), barePod, "zork")))
			if !errors.Is(err, remedy.ErrUnfinished) || errors.Is(err, remedy.ErrNothingChanged) || !recorded {
				t.Errorf("got %v, and the record is kept: %t", err, recorded)
			}
		})
	}
}

func TestNothingIsDeletedWithoutARecord(t *testing.T) {
	api := fakeapi.New(slowPod(wrongProvider))
	record := func(remedy.Recreation) (func(), error) { return nil, os.ErrPermission }
	err := remedy.Applier{Client: api.Client(), Record: record}.Apply(t.Context(), must(providerFix(t, api.Client(), barePod, "zork")))
	expectError(t, err, "nothing was changed")
	expectWrites(t, api)
}
