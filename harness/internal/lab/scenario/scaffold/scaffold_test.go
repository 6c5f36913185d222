package scaffold

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
)

func written(t *testing.T, folder, from string) *scenario.Scenario {
	t.Helper()
	result, err := Write(folder, from)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Open(result.Folder)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheFolderLoadsEvenUnderABuiltInName(t *testing.T) {
	t.Chdir(t.TempDir())
	s := written(t, "healthy", "")
	if !slices.Equal(s.Causes(), []string{"missing-toleration"}) || len(s.Cluster.Nodes) != 1 || s.Cloud.Provider != "example" {
		t.Errorf("this is not the template: %+v", s)
	}
	manifest := string(s.Install[0].Manifest)
	if strings.Contains(manifest, "  tolerations:") || !strings.Contains(manifest, s.Images[0].Name) {
		t.Errorf("the manifest should have the image and no tolerations:\n%s", manifest)
	}
}

func TestACopyIsTheSameScenario(t *testing.T) {
	all, err := scenario.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, original := range all {
		copied := written(t, filepath.Join(t.TempDir(), original.Name), original.Name)
		if !reflect.DeepEqual(copied, original) {
			t.Errorf("the copy of %s differs:\n%+v\n%+v", original.Name, copied, original)
		}
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	tooLong := strings.Repeat("x", 300)
	for name, test := range map[string]struct{ folder, file string }{
		"at a parent":   {"a/" + tooLong + "/c", "file"},
		"at the folder": {"a/b/" + tooLong, "file"},
		"at a file":     {"a/b/c", tooLong},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			if err := create(filepath.Join(root, test.folder), map[string][]byte{"other": nil, test.file: nil}); err == nil {
				t.Fatal("it did not fail")
			}
			if left, err := os.ReadDir(root); err != nil || len(left) > 0 {
				t.Errorf("left behind: %v, %v", left, err)
			}
		})
	}
}
