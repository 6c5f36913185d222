package remedy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

const (
	entryVersion = "ccm-repro/unfinished/v1"
	entrySuffix  = ".unfinished"
)

// Journal keeps a file beside the undo file for as long as a recreation lasts, so that another
// process can finish it. The process that is doing the recreation holds a lock on that file.
type Journal struct {
	// Index is a folder of links to these files, by which they are found from anywhere. It may be empty.
	Index string
}

// Entry is the file of one recreation.
type Entry struct {
	APIVersion string    `json:"apiVersion"`
	Cluster    ClusterID `json:"cluster"`
	UndoFile   string    `json:"undoFile"`
	// Undoing tells the recreation of an undo from that of a fix.
	Undoing bool `json:"undoing,omitempty"`
	// TaintsNodes means that the fix has worked only once the nodes are initialised.
	TaintsNodes bool `json:"taintsNodes,omitempty"`
	Recreation

	Path string `json:"-"`
	lock *flock.Flock
	link string
}

// ClusterID tells a cluster from others, and from a later one at the same address.
type ClusterID struct {
	Server string `json:"server"`
	// UID is that of the API server's own Service. It is empty where that cannot be read.
	UID types.UID `json:"uid,omitempty"`
}

// Identify reads the ID of a cluster.
func Identify(ctx context.Context, c *kube.Client) ClusterID {
	id := ClusterID{Server: c.Server}
	service, _ := getOrNil(ctx, c, object.Ref{Kind: object.Service, Namespace: metav1.NamespaceDefault, Name: "kubernetes"})
	if service != nil {
		id.UID = service.GetUID()
	}
	return id
}

// Is reports whether two IDs are of the same cluster. An unknown UID matches any.
func (id ClusterID) Is(other ClusterID) bool {
	rebuilt := id.UID != "" && other.UID != "" && id.UID != other.UID
	return id.Server == other.Server && !rebuilt
}

// Add stores an entry, locked. It goes in the index itself if the undo file's folder cannot be written.
func (j Journal) Add(entry Entry) (*Entry, error) {
	entry.APIVersion = entryVersion
	err := entry.write(filepath.Dir(entry.UndoFile))
	if err == nil {
		entry.link = j.linkTo(entry.Path)
		if entry.link != "" {
			_ = os.Symlink(entry.Path, entry.link) // Without the link, it is still found from its own folder.
		}
	} else if j.Index != "" {
		err = entry.write(j.Index)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record the recreation before it begins: %w", err)
	}
	return &entry, nil
}

func (j Journal) linkTo(path string) string {
	if j.Index == "" {
		return ""
	}
	return filepath.Join(j.Index, filepath.Base(path))
}

// write renames the file into place as its last step, so that nobody finds it unlocked or half written.
func (e *Entry) write(folder string) error {
	file, err := os.CreateTemp(folder, filepath.Base(e.UndoFile)+".*")
	if err != nil {
		return err
	}
	e.Path = file.Name()
	e.Lock()
	encodeErr := json.NewEncoder(file).Encode(e)
	syncErr := file.Sync()
	closeErr := file.Close()
	err = errors.Join(encodeErr, syncErr, closeErr)
	if err == nil {
		err = os.Rename(e.Path, e.Path+entrySuffix)
	}
	if err != nil {
		e.Remove()
		return err
	}
	e.Path += entrySuffix
	return nil
}

// Find reads the entries in the index and in some folders. The error is about those that it could not read.
func (j Journal) Find(folders ...string) ([]*Entry, error) {
	var paths []string
	for _, link := range entriesIn(j.Index) {
		path, err := filepath.EvalSymlinks(link)
		if errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(link) // The user has deleted the entry.
		} else if err == nil {
			paths = append(paths, path)
		}
	}
	for _, folder := range folders {
		for _, path := range entriesIn(realPath(folder)) {
			// An entry says what to create, so one that came with a checkout or from another user does not count.
			info, err := os.Lstat(path)
			if err == nil && isPrivateFile(info) {
				paths = append(paths, path)
			}
		}
	}
	slices.Sort(paths)

	var entries []*Entry
	var failures []error
	for _, path := range slices.Compact(paths) {
		entry, err := readEntry(path)
		if err == nil {
			entry.link = j.linkTo(path)
			entries = append(entries, entry)
		} else if !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
		}
	}
	return entries, errors.Join(failures...)
}

// realPath returns a folder's absolute path without symbolic links, or "" if the folder does not exist.
func realPath(folder string) string {
	absolute, _ := filepath.Abs(folder)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}

func entriesIn(folder string) []string {
	files, _ := os.ReadDir(folder) // A folder that cannot be read shows no entry.
	var paths []string
	for _, file := range files {
		if strings.HasSuffix(file.Name(), entrySuffix) {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}

func readEntry(path string) (*Entry, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	entry := &Entry{Path: path}
	if err := json.Unmarshal(content, entry); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if entry.APIVersion != entryVersion {
		return nil, fmt.Errorf("its apiVersion is %q, and this repro reads %s", entry.APIVersion, entryVersion)
	}
	if !needsRecreating(entry.Object) || entry.Object.Name == "" || len(entry.New) == 0 {
		return nil, errors.New("it is damaged: it holds no pod or Job")
	}
	return entry, nil
}

// Lock claims the entry until this process ends. It returns false if a living process holds it.
func (e *Entry) Lock() bool {
	e.lock = flock.New(e.Path, flock.SetFlag(os.O_RDWR))
	if runtime.GOOS == "windows" {
		return true // A locked file could not be written, renamed or deleted there.
	}
	locked, err := e.lock.TryLock()
	return locked || err != nil // Where a file system has no locks, the API server still lets only one creation win.
}

// Remove deletes a locked entry. One that cannot be deleted is seen to be finished by the next process that finds it.
func (e *Entry) Remove() {
	_ = os.Remove(e.Path)
	_ = os.Remove(e.link)
	e.lock.Close()
}
