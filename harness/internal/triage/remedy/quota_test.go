package remedy_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

func podQuota(name, used, hard string) *corev1.ResourceQuota {
	return &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: name},
		Status: corev1.ResourceQuotaStatus{
			Used: corev1.ResourceList{corev1.ResourcePods: resource.MustParse(used)},
			Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse(hard)},
		},
	}
}

func TestAnUndoUsesTheQuotaThatItsDeletionFrees(t *testing.T) {
	quotaEvent := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: ccm.Namespace, Name: "shop"},
		Reason:     "FailedCreate", Message: `Error creating: pods "shop-1" is forbidden: exceeded quota: full`,
	}
	failPod := func(o client.Object) { o.(*corev1.Pod).Status.Phase = corev1.PodFailed }
	for name, test := range map[string]struct {
		block func(*fakeapi.Server)
		want  string
	}{
		"it is just full":            {func(*fakeapi.Server) {}, "bad"},
		"another is over its limit":  {func(api *fakeapi.Server) { api.Add(podQuota("lowered", "3", "2")) }, "zork"},
		"another pod waits for room": {func(api *fakeapi.Server) { api.Add(quotaEvent) }, "zork"},
		"the old pod uses none":      {func(api *fakeapi.Server) { api.Edit(barePod, failPod) }, "zork"},
	} {
		runWithFakeClock(t, name, func(t *testing.T) {
			api := fakeapi.New(slowPod(wrongProvider))
			undo := apply(t, api.Client(), must(providerFix(t, api.Client(), barePod, "zork")))
			api.Add(podQuota("full", "3", "3"))
			api.Admit = func(client.Object) error { return forbidden("exceeded quota: full") }
			api.BeforeWrite = func(string, object.Ref) { api.Admit = nil }
			test.block(api)

			err := tryRevert(t, api.Client(), undo)
			if test.want == "zork" {
				expectError(t, err, "exceeded quota")
			} else if err != nil {
				t.Error(err)
			}
			expectProvider(t, api, barePod, test.want)
		})
	}
}
