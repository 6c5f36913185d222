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
	lab := newFixLab(t)
	config, err := clientcmd.BuildConfigFromFlags("", lab.kubeconfig)
	lab.check(err)
	withPassword := strings.Replace(config.Host, "://", "://jo:"+secret+"@", 1)
	flags := []string{"--server", withPassword, "--token", secret}
	repeated := " --kubeconfig=" + lab.kubeconfig + " --server=" + config.Host + ` --token="$TOKEN"`

	p := lab.complete(append(flags, applyFixSaving...)...)
	p.ends("to revert: repro fix --undo undo.json" + repeated + "\n")
	file := filepath.Join(lab.folder, "undo.json")
	undo, err := os.ReadFile(file)
	lab.check(err)
	everything := p.stdout.String() + p.stderr.String() + string(undo)
	if strings.Contains(everything, secret) {
		t.Errorf("the credential is in:\n%s", everything)
	}

	// An undo/v1 file may hold the address as the kubeconfig has it.
	lab.check(os.WriteFile(file, []byte(strings.Replace(string(undo), config.Host, withPassword, 1)), 0o600))
	lab.complete(append(flags, undoFix...)...).exits(0)
	lab.expectPod("bad")
}
