package input_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/input"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func readUntrusted(t *testing.T, source string, content []byte) string {
	s, err := input.ReadUntrusted(t.Context(), source, bytes.NewReader(content), workloads.Suspects())
	if err != nil {
		return answer(cause.Verdict{}, err)
	}
	return answer(diagnose.Run(s), nil)
}

// dumpAnd is a valid dump with more entries after it, which have headers only.
func dumpAnd(t *testing.T, headers ...tar.Header) []byte {
	packed := bytes.NewBuffer(bytes.TrimSuffix(tarred(dump(t, "rbac-denied.1", asJSON)), make([]byte, 1024)))
	writer := tar.NewWriter(packed)
	for _, header := range headers {
		must(0, writer.WriteHeader(&header))
	}
	return append(packed.Bytes(), make([]byte, 1024)...)
}

func zipWith(name string, mode fs.FileMode) []byte {
	var packed bytes.Buffer
	writer, header := zip.NewWriter(&packed), &zip.FileHeader{Name: name}
	header.SetMode(mode)
	must(writer.CreateHeader(header))
	must(0, writer.Close())
	return packed.Bytes()
}

// sparse is a tar of one hole, as GNU tar writes it. Go's writer drops such records, so they are renamed afterwards.
func sparse() []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	records := map[string]string{"GNU.spare_.size": "400000000", "GNU.spare_.numblocks": "1", "GNU.spare_.map": "0,0"}
	must(0, writer.WriteHeader(&tar.Header{Name: "hole", PAXRecords: records}))
	must(0, writer.Close())
	return bytes.ReplaceAll(packed.Bytes(), []byte("spare_"), []byte("sparse"))
}

func TestUntrustedArchives(t *testing.T) {
	many := make([]tar.Header, 50_001)
	for i := range many {
		many[i] = tar.Header{Name: fmt.Sprint(rand.Uint64()), Typeflag: tar.TypeDir}
	}
	withOddNames := dumpAnd(t, tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: "a..b/..c"})
	pods := `"pods": [` + strings.Repeat("{},", 600_000) + "{}]"
	containers := strings.Replace(pods, "pods", "containers", 1)
	for name, test := range map[string]struct {
		content []byte
		want    string
	}{
		"a valid dump":          {gzipped(withOddNames), "rbac-denied"},
		"a valid zip":           {zipped(dump(t, "rbac-denied.1", asJSON)), "rbac-denied"},
		"a path that escapes":   {dumpAnd(t, tar.Header{Name: "dump/../../x"}), `"dump/../../x" has a path that escapes`},
		"a folder that escapes": {dumpAnd(t, tar.Header{Name: "../", Typeflag: tar.TypeDir}), "escapes"},
		"a Windows escape":      {zipWith(`..\x`, 0o600), "escapes"},
		"an absolute path":      {dumpAnd(t, tar.Header{Name: "/x"}), "absolute path"},
		"a drive":               {zipWith(`C:\x`, 0o600), "absolute path"},
		"a symbolic link":       {dumpAnd(t, tar.Header{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "y"}), "symbolic link"},
		"a link in a zip":       {zipWith("x", fs.ModeSymlink), "symbolic link"},
		"a hard link":           {dumpAnd(t, tar.Header{Name: "x", Typeflag: tar.TypeLink, Linkname: "y"}), "hard link"},
		"a device":              {dumpAnd(t, tar.Header{Name: "x", Typeflag: tar.TypeChar}), "device"},
		"a pipe":                {dumpAnd(t, tar.Header{Name: "x", Typeflag: tar.TypeFifo}), "pipe"},
		"an inner archive":      {zipped([]file{{"inner.tgz", string(gzipped(dumpAnd(t, tar.Header{Name: "/x"})))}}), "absolute path"},
		"a sparse file":         {sparse(), "sparse file"},
		"a huge file":           {dumpAnd(t, tar.Header{Name: "x", Size: 1 << 30}), "512 MiB unpacked"},
		"zeros":                 {gzipped(tarred([]file{{"x", string(make([]byte, 20<<20))}})), "200 bytes for each compressed one"},
		"zeros in a zip":        {zipped([]file{{"x", string(make([]byte, 20<<20))}}), "200 bytes for each compressed one"},
		"many entries":          {dumpAnd(t, many...), "50,000 files"},
		"empty containers":      {[]byte(`{"kind": "Pod", "spec": {` + containers + `}}`), "500,000 objects and list items"},
		"empty pods, saved":     {[]byte(`{"apiVersion": "ccm-repro/snapshot/v1", ` + pods + `}`), "500,000 objects and list items"},
		"empty pods, bundled":   {[]byte(`{"apiVersion": "ccm-repro/bundle/v1", "snapshot": {` + pods + `}}`), "250,000 list items"},
	} {
		if got := readUntrusted(t, "-", test.content); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestALinkInAnUntrustedFolder(t *testing.T) {
	folder := writeFolder(t, append(dump(t, "rbac-denied.1", asJSON), file{".git/HEAD", "x"}))
	if got := readUntrusted(t, folder, nil); got != "rbac-denied" {
		t.Errorf("without the link: got %q", got)
	}
	must(0, os.Symlink("HEAD", filepath.Join(folder, ".git", "link")))
	if got := readUntrusted(t, folder, nil); !strings.Contains(got, `".git/link" is a symbolic link`) {
		t.Errorf("got %q", got)
	}
}
