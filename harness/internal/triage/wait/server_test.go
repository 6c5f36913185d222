package wait_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const watchExpired = `{"type": "ERROR", "object": {
	"apiVersion": "v1", "kind": "Status", "status": "Failure", "reason": "Expired", "code": 410
}}`

// apiServer lists a snapshot's objects and serves its logs. A change ends each watch, which makes clients list again.
type apiServer struct {
	mu        sync.Mutex
	state     *snapshot.Snapshot // nil while it is down
	forbidden []string
	changed   chan struct{}
	// starting makes it refuse everything, until it is first asked whether it is ready.
	starting bool
	// override, if set, takes every request but a watch.
	override http.HandlerFunc
}

func serve(t *testing.T, state *snapshot.Snapshot, forbidden ...string) (*apiServer, *kube.Client) {
	api := &apiServer{state: state, forbidden: forbidden, changed: make(chan struct{})}
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	client, err := kube.New(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return api, client
}

func (a *apiServer) setState(state *snapshot.Snapshot) {
	a.mu.Lock()
	defer a.mu.Unlock()
	close(a.changed)
	a.state = state
	a.changed = make(chan struct{})
}

func (a *apiServer) answerWith(override http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.override = override
}

func (a *apiServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	s := a.state
	changed := a.changed
	override := a.override
	starting := a.starting
	a.starting = starting && r.URL.Path != "/readyz"
	a.mu.Unlock()
	resource := path.Base(r.URL.Path)
	if s == nil {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Date", s.Taken.UTC().Format(http.TimeFormat))
	switch {
	case override != nil && !r.URL.Query().Has("watch"):
		override(w, r)
	case starting || slices.Contains(a.forbidden, r.URL.Path):
		http.Error(w, "forbidden", http.StatusForbidden)
	case resource == "log":
		for _, log := range s.Logs {
			if log.Pod == path.Base(path.Dir(r.URL.Path)) && log.Previous == r.URL.Query().Has("previous") {
				_, _ = io.WriteString(w, log.Text)
			}
		}
	case r.URL.Query().Has("watch"):
		w.(http.Flusher).Flush()
		select {
		case <-changed:
			_, _ = io.WriteString(w, watchExpired)
		case <-r.Context().Done():
		}
	default:
		if list := fixtures.List(s, resource); list != nil {
			_ = json.NewEncoder(w).Encode(list)
		}
	}
}
