package remedy_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func TestALogThatIsOutOfReachIsPutInTheStatus(t *testing.T) {
	s := fixtures.Load(t, "logs-out-of-reach.1")
	found, _ := diagnose.Run(s).FirstError()
	c := clusterOf(s)
	expect := func(want corev1.TerminationMessagePolicy) {
		t.Helper()
		if got := object.PodSpec(must(c.Get(t.Context(), found.Object))).Containers[0].TerminationMessagePolicy; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	undo := apply(t, c, must(must(remedy.Make(t.Context(), c, found, remedy.Inputs{})).Choose("")))
	expect(corev1.TerminationMessageFallbackToLogsOnError)
	revert(t, c, undo)
	expect(corev1.TerminationMessageReadFile)
}

func TestALogThatNobodyAskedForNeedsNoChange(t *testing.T) {
	s := fixtures.Load(t, "logs-out-of-reach.1")
	s.Unseen = nil
	if found, _ := diagnose.Run(s).FirstError(); found.Fixes[0].ID != cause.Manual {
		t.Errorf("got %+v", found.Fixes)
	}
}

// answering gives each request the same answer.
type answering struct {
	code    int
	message string
}

func (a answering) RoundTrip(*http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	http.Error(recorder, a.message, a.code)
	return recorder.Result(), nil
}

func TestALogThatIsRefusedIsNotPutInTheStatus(t *testing.T) {
	for answer, want := range map[answering]cause.FixID{
		{http.StatusForbidden, `pods "a" is forbidden: User "b" cannot get resource "pods/log"`}: cause.Manual,
		{http.StatusForbidden, "the proxy denies access"}:                                        cause.Manual,
		{http.StatusInternalServerError, "no preferred addresses found"}:                         cause.ShowLogInStatus,
	} {
		s := fixtures.Load(t, "logs-out-of-reach.1")
		s.Unseen = nil
		s.ReadLogs(t.Context(), fakeapi.ClientOf(answer).Typed, workloads.Suspects())
		found, _ := diagnose.Run(s).FirstError()
		if found.ID != diagnose.ControllerCrashing || found.Fixes[0].ID != want {
			t.Errorf("%q: got %s with %+v, want %s", s.Unseen, found.ID, found.Fixes, want)
		}
	}
}

// Some programs print their error first, and then a usage text that is far longer than what the kubelet keeps.
func TestAnEndOfALogThatSaysNothingLeadsToTheNode(t *testing.T) {
	const usage = `g a value is an error (default false)
      --tls-cert-file string          File with the certificate for HTTPS. If it is not found, the start fails.
      --kubeconfig string             Path to a kubeconfig file with authorization and master location information.
  -v, --v Level                       number for the log level verbosity
      --vmodule pattern=N,...         comma-separated list of pattern=N settings for file-filtered logging
`
	s := fixtures.Load(t, "logs-out-of-reach.2")
	for _, pod := range s.Pods {
		for _, status := range pod.Status.ContainerStatuses {
			for _, end := range []*corev1.ContainerStateTerminated{status.State.Terminated, status.LastTerminationState.Terminated} {
				if end != nil && end.Message != "" {
					end.Message = strings.Repeat("x", 2048-len(usage)) + usage
				}
			}
		}
	}
	causes := diagnose.Run(s).Causes
	text := vettedText(t, s, causes)
	if causes[0].ID != diagnose.ControllerCrashing || strings.Contains(text, "repro fix") || !strings.Contains(text, "crictl logs") {
		t.Errorf("got %s, %+v, with\n%s", causes[0].ID, causes[0].Evidence, text)
	}
}
