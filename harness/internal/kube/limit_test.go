package kube_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
)

// overdue is past its deadline and has not ended yet, as happens on a busy machine.
type overdue struct{ context.Context } //nolint:containedctx // It is a context.

func (overdue) Deadline() (time.Time, bool) { return time.Unix(0, 0), true }

func TestARequestPastItsDeadlineFailsAsATimeOut(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	client, err := kube.New(&rest.Config{Host: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err = client.Typed.CoreV1().Nodes().List(overdue{ctx}, metav1.ListOptions{})
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() == nil {
		t.Errorf("got %v, while the context says %v", err, ctx.Err())
	}
}
