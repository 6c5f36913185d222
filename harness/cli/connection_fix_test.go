package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
)

func TestFixRepeatsTheConnectionFlagsAndSavesNoCredential(t *testing.T) {
	const secret = "plum-tree"
	env := newFixEnv(t)
	config, err := clientcmd.BuildConfigFromFlags("", env.kubeconfig)
	env.check(err)
	withPassword := strings.Replace(config.Host, "://", "://jo:"+secret+"@", 1)
	flags := []string{"--server", withPassword, "--token", secret}
	repeated := " --kubeconfig=" + env.kubeconfig + " --server=" + config.Host + ` --token="$TOKEN"`

	p := env.startAndLetPodStop(append(flags, applyFixWithUndoFile...)...)
	p.wait("to revert: repro fix --undo undo.json" + repeated + "\n")
	file := filepath.Join(env.folder, "undo.json")
	undo, err := os.ReadFile(file)
	env.check(err)
	everything := p.stdout.String() + p.stderr.String() + string(undo)
	if strings.Contains(everything, secret) {
		t.Errorf("the credential is in:\n%s", everything)
	}

	// An undo/v1 file may hold the address as the kubeconfig has it.
	env.check(os.WriteFile(file, []byte(strings.Replace(string(undo), config.Host, withPassword, 1)), 0o600))
	env.startAndLetPodStop(append(flags, undoFix...)...).expectExit(0)
	env.expectPod("bad")
}
