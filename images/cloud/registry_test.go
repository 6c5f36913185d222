package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheRegistryHasOnlyBlobsThatMatchedTheirDigest(t *testing.T) {
	registry := newRegistry(t.TempDir())
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte("layer")))
	ask := func(method, path, body string) *httptest.ResponseRecorder {
		answer := httptest.NewRecorder()
		registry.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), method, "/v2/ccm/blobs/"+path, strings.NewReader(body)))
		return answer
	}
	ask(http.MethodPost, "uploads/?digest="+digest, "other")
	if got := ask(http.MethodHead, digest, "").Code; got != http.StatusNotFound {
		t.Errorf("got %d after a false upload", got)
	}
	ask(http.MethodPost, "uploads/?digest="+digest, "layer")
	if got := ask(http.MethodGet, digest, ""); got.Body.String() != "layer" || got.Header().Get("Content-Length") != "5" {
		t.Errorf("got %q with %v", got.Body, got.Header())
	}
}
