package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
)

func parseConnection(t *testing.T, args ...string) *connection {
	t.Helper()
	var c connection
	c.addFlags(pflag.NewFlagSet("", pflag.ContinueOnError))
	if err := c.flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return &c
}

// A newer client-go may bind a flag that the help and the printed commands know nothing of.
func TestEveryBoundConnectionFlagIsListed(t *testing.T) {
	var bound []string
	parseConnection(t).flags.VisitAll(func(flag *pflag.Flag) { bound = append(bound, flag.Name) })
	listed := slices.Sorted(slices.Values(connectionFlags))
	if !slices.Equal(bound, listed) {
		t.Errorf("bound: %q\nlisted: %q", bound, listed)
	}
}

// podLoader answers as client-go's loader does in a pod that has no kubeconfig.
type podLoader struct{ tokenFile string }

func (podLoader) RawConfig() (clientcmdapi.Config, error) { return clientcmdapi.Config{}, nil }
func (podLoader) Namespace() (string, bool, error)        { return "default", false, nil }
func (podLoader) ConfigAccess() clientcmd.ConfigAccess    { return nil }

func (l podLoader) ClientConfig() (*rest.Config, error) {
	return &rest.Config{Host: "https://cluster.test", BearerTokenFile: l.tokenFile}, nil
}

func TestConnectionFlagsTakeEffectInAPod(t *testing.T) {
	tokenFile := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(tokenFile, []byte("of-the-pod"), 0o600); err != nil {
		t.Fatal(err)
	}
	c := parseConnection(t, "--as", "jo", "--request-timeout", "7s")
	config, err := c.restConfig(podLoader{tokenFile})
	if err != nil {
		t.Fatal(err)
	}
	keepsThePods := config.Host == "https://cluster.test" && config.BearerTokenFile == tokenFile
	takesTheFlags := config.Impersonate.UserName == "jo" && config.Timeout == 7*time.Second
	if !keepsThePods || !takesTheFlags {
		t.Errorf("got %v", config)
	}
}

func TestEveryRulesCommandsRepeatTheConnectionFlags(t *testing.T) {
	flags := repeatFlags(parseConnection(t, "--context", "far").flags)
	command := regexp.MustCompile(`(^|: )(kubectl|repro) `)
	commands := 0
	for _, recording := range fixtures.Names(t, "*") {
		verdict := diagnose.Run(fixtures.Load(t, recording))
		flags.addTo(&verdict)
		lines := verdict.Next
		for _, c := range verdict.Causes {
			for _, fix := range c.Fixes {
				lines = append(lines, fix.Steps...)
			}
		}
		for _, line := range lines {
			forThisCluster := command.MatchString(line) && !strings.Contains(line, "management cluster")
			if forThisCluster {
				commands++
			}
			if strings.Contains(line, "--context=far") != forThisCluster {
				t.Errorf("%s: %s", filepath.Base(recording), line)
			}
		}
	}
	if commands == 0 {
		t.Error("no recording suggests a command")
	}
}
