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

// fixEnv is a user's machine, and a cluster whose CCM is a bare pod that crashes on its provider's name.
// That pod stops only when the test lets it.
type fixEnv struct {
	t                        *testing.T
	api                      *fakeapi.Server
	kubeconfig, home, folder string
}

func newFixEnv(t *testing.T) fixEnv {
	t.Parallel()
	return fixEnv{t: t, home: t.TempDir(), folder: t.TempDir()}.withNewCluster()
}

func (env fixEnv) withNewCluster() fixEnv {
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
	env.api = fakeapi.New(pod, node, apiServerService())
	env.api.Log = `F0102 15:04:05.000000 1 main.go:1] unknown cloud provider "bad"`
	env.api.Admit = func(o client.Object) error {
		ready := []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		o.(*corev1.Pod).Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: ready}
		return nil
	}
	server := httptest.NewServer(env.api)
	env.t.Cleanup(server.Close)
	env.kubeconfig = filepath.Join(env.t.TempDir(), "kubeconfig")
	config := "clusters: [{name: c, cluster: {server: '" + server.URL + "'}}]\n" +
		"contexts: [{name: c, context: {cluster: c}}]\ncurrent-context: c\n"
	env.check(os.WriteFile(env.kubeconfig, []byte(config), 0o600))
	return env
}

func apiServerService() *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "kubernetes"}}
}

func (env fixEnv) check(err error) {
	env.t.Helper()
	if err != nil {
		env.t.Fatal(err)
	}
}

func (env fixEnv) waitFor(what string, condition func() bool) {
	env.t.Helper()
	holds := func(context.Context) (bool, error) { return condition(), nil }
	if wait.PollUntilContextTimeout(env.t.Context(), 10*time.Millisecond, time.Minute, true, holds) != nil {
		env.t.Fatal("gave up waiting for " + what)
	}
}

func (env fixEnv) waitForDeletion() {
	env.t.Helper()
	env.waitFor("the pod's deletion", func() bool { return env.api.Get(fixedPod).GetDeletionTimestamp() != nil })
}

func (env fixEnv) expectPod(provider string) client.Object {
	env.t.Helper()
	pod := env.api.Get(fixedPod)
	if pod == nil || pod.GetDeletionTimestamp() != nil {
		env.t.Fatalf("the pod is lost, after %q", env.api.Writes())
	}
	if got := object.PodSpec(pod).Containers[0].Args[0]; got != "--cloud-provider="+provider {
		env.t.Errorf("the pod has %s, want %s", got, provider)
	}
	return pod
}

func (env fixEnv) files(pattern string) []string {
	found, err := filepath.Glob(filepath.Join(env.folder, pattern))
	env.check(err)
	return found
}

// syncBuffer may be read while a process writes it.
type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *syncBuffer) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *syncBuffer) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type fixProcess struct {
	*exec.Cmd
	env            fixEnv
	stdout, stderr syncBuffer
}

func (env fixEnv) fixCommand(args ...string) *fixProcess {
	return env.repro(append([]string{"fix", "--timeout", "1s"}, args...)...)
}

// repro prepares any command on the environment's cluster.
func (env fixEnv) repro(args ...string) *fixProcess {
	args = slices.Insert(args, 1, "--kubeconfig", env.kubeconfig)
	p := &fixProcess{Cmd: exec.CommandContext(env.t.Context(), "repro", args...), env: env}
	p.Dir = env.folder
	p.Stdout = &p.stdout
	p.Stderr = &p.stderr
	p.Env = append(os.Environ(), "XDG_CACHE_HOME="+env.home)
	return p
}

func (env fixEnv) start(args ...string) *fixProcess {
	p := env.fixCommand(args...)
	env.check(p.Start())
	return p
}

// wait waits for the process, and expects some phrases in what it printed. It returns its exit status.
func (p *fixProcess) wait(phrases ...string) int {
	p.env.t.Helper()
	_ = p.Wait() // The caller checks the exit status.
	printed := p.stdout.String() + p.stderr.String()
	for _, phrase := range phrases {
		if !strings.Contains(printed, phrase) {
			p.env.t.Errorf("%q does not say %q:\n%s", p.Args[1:], phrase, printed)
		}
	}
	return p.ProcessState.ExitCode()
}

func (p *fixProcess) expectExit(status int, phrases ...string) {
	p.env.t.Helper()
	if got := p.wait(phrases...); got != status {
		p.env.t.Errorf("%q exits %d, want %d:\n%s%s", p.Args[1:], got, status, &p.stdout, &p.stderr)
	}
}

// startAndLetPodStop starts a command that recreates the pod, and lets the old one stop.
func (env fixEnv) startAndLetPodStop(args ...string) *fixProcess {
	p := env.start(args...)
	env.waitForDeletion()
	env.api.Remove(fixedPod)
	return p
}

// killHalfway leaves the pod deleted, and no process to create it.
func (env fixEnv) killHalfway(args ...string) {
	p := env.start(args...)
	env.waitForDeletion()
	env.check(p.Process.Kill())
	p.wait()
	env.api.Remove(fixedPod)
}

// These flags name the undo file, for a test that needs it.
var (
	applyFixWithUndoFile = append([]string{"--undo-file", "undo.json"}, applyFix...)
	undoFix              = []string{"--undo", "undo.json", "--yes"}
)
