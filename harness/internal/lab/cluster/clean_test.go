//go:build unix

package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/host/engine"
)

// lateEngine is a Docker that is still making a node: it lists that node only after it has refused its name twice.
const lateEngine = `#!/bin/sh
cd "$(dirname "$0")"
case $1 in
ps) [ ! -e node ] || echo node ;;
rm) rm node ;;
create)
  echo >>asked
  [ "$(wc -l <asked)" -lt 2 ] || touch node
  [ "$(wc -l <asked)" -gt 2 ] || { echo 'the name is in use' >&2; exit 1; } ;;
esac
`

func killedWhileCreating(t *testing.T, script string) (e engine.Engine, name, engineFolder string) {
	t.Helper()
	e = engine.Engine{Name: engine.Docker, ID: "late"}
	engineFolder = t.TempDir()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("PATH", engineFolder+string(os.PathListSeparator)+os.Getenv("PATH"))
	if err := os.WriteFile(filepath.Join(engineFolder, e.Name), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	r, err := newRecord(e)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.markNodesPending("image", 1); err != nil {
		t.Fatal(err)
	}
	r.lock.Close()
	r.network.Close()
	return e, r.name, engineFolder
}

func TestCleanAwaitsANodeThatTheEngineIsStillMaking(t *testing.T) {
	e, name, folder := killedWhileCreating(t, lateEngine)
	if leftover, err := Clean(t.Context(), e, name, false); err != nil || leftover.Result != Removed {
		t.Fatalf("got %v and %v", leftover, err)
	}
	if asked, _ := os.ReadFile(filepath.Join(folder, "asked")); len(asked) != 3 {
		t.Errorf("it asked for the name %d times, and the third gets it", len(asked))
	}
	if _, err := os.Stat(filepath.Join(folder, "node")); err == nil {
		t.Error("the node is left")
	}
}

func TestASlowFirstFailureLeavesTimeForAnotherAttempt(t *testing.T) {
	e, name, _ := killedWhileCreating(t, fmt.Sprintf(`#!/bin/sh
[ $1 != create ] || [ -e "$0.asked" ] || { touch "$0.asked"; sleep %.0f; exit 1; }
`, deleteRetryTimeout.Seconds()))
	if leftover, err := Clean(t.Context(), e, name, false); err != nil || leftover.Result != Removed {
		t.Errorf("got %v and %v", leftover, err)
	}
}

func TestARecordStaysWhileItsNodeMayStillAppear(t *testing.T) {
	e, name, _ := killedWhileCreating(t, "#!/bin/sh\n[ $1 != create ] || { echo 'the name is in use' >&2; exit 1; }\n")
	if _, err := Clean(t.Context(), e, name, false); err == nil || !strings.Contains(err.Error(), "the name is in use") {
		t.Errorf("got %v", err)
	}
	if names, err := Recorded(e); err != nil || len(names) != 1 {
		t.Errorf("got the records %v and %v", names, err)
	}
}

func TestEachCacheHasANetworkOfItsOwnUnlessTheUserNamesOne(t *testing.T) {
	const variable = "KIND_EXPERIMENTAL_DOCKER_NETWORK"
	t.Setenv("KIND_EXPERIMENTAL_PODMAN_NETWORK", "")
	if networkName("/a") == networkName("/b") {
		t.Error("two caches share a network")
	}
	for inherited, want := range map[string]string{"": networkName("/a"), networkName("/b"): networkName("/a"), "mine": "mine"} {
		t.Setenv(variable, inherited)
		chooseNetwork("/a")
		if os.Getenv(variable) != want {
			t.Errorf("with %q: got %q, want %q", inherited, os.Getenv(variable), want)
		}
	}
}
