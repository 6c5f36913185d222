package cli_test

import (
	"bytes"
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/remedy/fakeapi"
)

var (
	fixedPod = object.Ref{Kind: object.Pod, Namespace: "kube-system", Name: "zork-cloud-controller-manager"}
	applyFix = []string{"--apply", "--yes", "--provider", "zork"}
)

// fixLab is a user's machine, and a cluster whose CCM is a bare pod that crashes on its provider's name.
// That pod stops only when the test lets it.
type fixLab struct {
	t                        *testing.T
	api                      *fakeapi.Server
	kubeconfig, home, folder string
}

func newFixLab(t *testing.T) fixLab {
	t.Parallel()
	return fixLab{t: t, home: t.TempDir(), folder: t.TempDir()}.withNewCluster()
}

func (lab fixLab) withNewCluster() fixLab {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: fixedPod.Namespace, Name: fixedPod.Name},
		Spec: corev1.PodSpec{
			NodeName: "node-1", TerminationGracePeriodSeconds: new(int64(3600)),
			Containers: []corev1.Container{{Name: "ccm", Args: []string{"--cloud-provider=bad"}}},
		},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{
			Name: "ccm", RestartCount: 3, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}},
		}}},
	}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}, Spec: corev1.NodeSpec{ProviderID: "zork://1"}}
	lab.api = fakeapi.New(pod, node, apiServerService())
	lab.api.Log = `F0102 15:04:05.000000 1 main.go:1] unknown cloud provider "bad"`
	lab.api.Admit = func(o client.Object) error {
		ready := []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		o.(*corev1.Pod).Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: ready}
		return nil
	}
	server := httptest.NewServer(lab.api)
	lab.t.Cleanup(server.Close)
	lab.kubeconfig = filepath.Join(lab.t.TempDir(), "kubeconfig")
	config := "clusters: [{name: c, cluster: {server: '" + server.URL + "'}}]\n" +
		"contexts: [{name: c, context: {cluster: c}}]\ncurrent-context: c\n"
	lab.check(os.WriteFile(lab.kubeconfig, []byte(config), 0o600))
	return lab
}

func apiServerService() *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "kubernetes"}}
}

func (lab fixLab) check(err error) {
	lab.t.Helper()
	if err != nil {
		lab.t.Fatal(err)
	}
}

func (lab fixLab) await(what string, condition func() bool) {
	lab.t.Helper()
	holds := func(context.Context) (bool, error) { return condition(), nil }
	if wait.PollUntilContextTimeout(lab.t.Context(), 10*time.Millisecond, time.Minute, true, holds) != nil {
		lab.t.Fatal("gave up waiting for " + what)
	}
}

func (lab fixLab) awaitDeletion() {
	lab.t.Helper()
	lab.await("the pod's deletion", func() bool { return lab.api.Get(fixedPod).GetDeletionTimestamp() != nil })
}

func (lab fixLab) expectPod(provider string) client.Object {
	lab.t.Helper()
	pod := lab.api.Get(fixedPod)
	if pod == nil || pod.GetDeletionTimestamp() != nil {
		lab.t.Fatalf("the pod is lost, after %q", lab.api.Writes())
	}
	if got := object.PodSpec(pod).Containers[0].Args[0]; got != "--cloud-provider="+provider {
		lab.t.Errorf("the pod has %s, want %s", got, provider)
	}
	return pod
}

func (lab fixLab) files(pattern string) []string {
	found, err := filepath.Glob(filepath.Join(lab.folder, pattern))
	lab.check(err)
	return found
}

// liveOutput may be read while a process writes it.
type liveOutput struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *liveOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *liveOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type fixProcess struct {
	*exec.Cmd
	lab            fixLab
	stdout, stderr liveOutput
}

func (lab fixLab) command(args ...string) *fixProcess {
	return lab.repro(append([]string{"fix", "--timeout", "1s"}, args...)...)
}

// repro prepares any command on the lab's cluster.
func (lab fixLab) repro(args ...string) *fixProcess {
	args = slices.Insert(args, 1, "--kubeconfig", lab.kubeconfig)
	p := &fixProcess{Cmd: exec.CommandContext(lab.t.Context(), "repro", args...), lab: lab}
	p.Dir, p.Stdout, p.Stderr = lab.folder, &p.stdout, &p.stderr
	p.Env = append(os.Environ(), "XDG_CACHE_HOME="+lab.home)
	return p
}

func (lab fixLab) start(args ...string) *fixProcess {
	p := lab.command(args...)
	lab.check(p.Start())
	return p
}

// ends waits for the process, and wants some phrases in what it printed. It returns its exit status.
func (p *fixProcess) ends(phrases ...string) int {
	p.lab.t.Helper()
	_ = p.Wait() // The status is the caller's to judge.
	printed := p.stdout.String() + p.stderr.String()
	for _, phrase := range phrases {
		if !strings.Contains(printed, phrase) {
			p.lab.t.Errorf("%q does not say %q:\n%s", p.Args[1:], phrase, printed)
		}
	}
	return p.ProcessState.ExitCode()
}

func (p *fixProcess) exits(status int, phrases ...string) {
	p.lab.t.Helper()
	if got := p.ends(phrases...); got != status {
		p.lab.t.Errorf("%q exits %d, want %d:\n%s%s", p.Args[1:], got, status, &p.stdout, &p.stderr)
	}
}

// complete runs a command that recreates the pod, and lets the old one stop.
func (lab fixLab) complete(args ...string) *fixProcess {
	p := lab.start(args...)
	lab.awaitDeletion()
	lab.api.Remove(fixedPod)
	return p
}

// killHalfway leaves the pod deleted, and no process to create it.
func (lab fixLab) killHalfway(args ...string) {
	p := lab.start(args...)
	lab.awaitDeletion()
	lab.check(p.Process.Kill())
	p.ends()
	lab.api.Remove(fixedPod)
}

// These flags name the undo file, for a test that needs it.
var (
	applyFixSaving = append([]string{"--undo-file", "undo.json"}, applyFix...)
	undoFix        = []string{"--undo", "undo.json", "--yes"}
)
