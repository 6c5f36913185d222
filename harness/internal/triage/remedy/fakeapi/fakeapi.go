// Package fakeapi is an API server for tests of what changes a cluster. Unlike client libraries' fakes, it has UIDs,
// resource versions, preconditions, grace periods, finalizers, admission and dry runs. It runs no controller.
package fakeapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

// Server holds a cluster's objects. Set its hooks before the requests that they are for.
type Server struct {
	// Admit may refuse or change an object that is being created, also in a dry run.
	Admit func(client.Object) error
	// BeforeWrite is called before each request that is neither a read nor a dry run. It may edit the cluster.
	BeforeWrite func(method string, ref object.Ref)
	// Log is what each pod has printed.
	Log string
	// LogsAreOutOfReach makes each request for a log fail, as it does where a kubelet cannot be reached.
	LogsAreOutOfReach bool

	mu      sync.Mutex
	objects map[object.Ref]client.Object
	version int
	writes  []string
}

// New returns a server that holds some objects.
func New(objects ...client.Object) *Server {
	s := &Server{objects: map[object.Ref]client.Object{}}
	for _, o := range objects {
		s.Add(o)
	}
	return s
}

// Client reaches the server without a network, so that it works under a fake clock.
func (s *Server) Client() *kube.Client { return ClientOf(s) }

// ClientOf reaches a server through a transport that wraps it.
func ClientOf(transport http.RoundTripper) *kube.Client {
	c, err := kube.New(&rest.Config{Host: "https://cluster.test", Transport: transport})
	if err != nil {
		panic(err)
	}
	return c
}

// RoundTrip answers a request in memory.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

// Add stores a new object, in the place of any of its name.
func (s *Server) Add(o client.Object) {
	s.lock()
	defer s.mu.Unlock()
	o = clone(o)
	o.SetUID(s.nextUID())
	s.store(o)
}

// Get returns a copy of an object, or nil.
func (s *Server) Get(ref object.Ref) client.Object {
	s.lock()
	defer s.mu.Unlock()
	if s.objects[ref] == nil {
		return nil
	}
	return clone(s.objects[ref])
}

// Edit changes an object as another user would.
func (s *Server) Edit(ref object.Ref, edit func(client.Object)) {
	s.lock()
	defer s.mu.Unlock()
	edit(s.objects[ref])
	s.store(s.objects[ref])
}

// Remove takes an object away at once, as the kubelet does when a pod has stopped.
func (s *Server) Remove(ref object.Ref) {
	s.lock()
	defer s.mu.Unlock()
	delete(s.objects, ref)
}

// Writes lists the requests that have changed something, like "DELETE Pod kube-system/ccm".
func (s *Server) Writes() []string {
	s.lock()
	defer s.mu.Unlock()
	return slices.Clone(s.writes)
}

// lock also removes the deleted objects whose grace period is over. Each pod takes its whole grace period.
func (s *Server) lock() {
	s.mu.Lock()
	for ref, o := range s.objects {
		due := o.GetDeletionTimestamp()
		gracePeriodIsOver := due != nil && !due.After(time.Now())
		if gracePeriodIsOver && len(o.GetFinalizers()) == 0 {
			delete(s.objects, ref)
		}
	}
}

func (s *Server) nextUID() types.UID { return types.UID(fmt.Sprintf("uid-%d", s.version)) }

func (s *Server) store(o client.Object) {
	s.version++
	o.SetResourceVersion(strconv.Itoa(s.version))
	s.objects[refOf(o)] = o
}

func (s *Server) create(o client.Object, dryRun bool) (client.Object, error) {
	if o.GetName() == "" {
		o.SetName(o.GetGenerateName() + "x7k2q")
	}
	if s.Admit != nil {
		if err := s.Admit(o); err != nil {
			return nil, err
		}
	}
	if s.objects[refOf(o)] != nil {
		return nil, apierrors.NewAlreadyExists(schema.GroupResource{}, o.GetName())
	}
	o.SetUID(s.nextUID())
	o.SetCreationTimestamp(metav1.Now())
	if !dryRun {
		s.store(o)
	}
	return o, nil
}

func (s *Server) patch(current client.Object, patchType types.PatchType, patch []byte, dryRun bool) (client.Object, error) {
	original, err := json.Marshal(current)
	if err != nil {
		return nil, err
	}
	var merged []byte
	if patchType == types.MergePatchType {
		merged, err = jsonpatch.MergePatch(original, patch)
	} else {
		merged, err = strategicpatch.StrategicMergePatch(original, patch, current)
	}
	if err != nil {
		return nil, err
	}
	patched := kube.Empty(refOf(current).Kind)
	if err := json.Unmarshal(merged, patched); err != nil {
		return nil, err
	}
	if patched.GetResourceVersion() != current.GetResourceVersion() {
		return nil, conflict(current)
	}
	if !dryRun {
		s.store(patched)
	}
	return patched, nil
}

func (s *Server) delete(current client.Object, options *metav1.DeleteOptions) (client.Object, error) {
	wanted := ptr.Deref(options.Preconditions, metav1.Preconditions{})
	otherUID := wanted.UID != nil && *wanted.UID != current.GetUID()
	otherVersion := wanted.ResourceVersion != nil && *wanted.ResourceVersion != current.GetResourceVersion()
	if otherUID || otherVersion {
		return nil, conflict(current)
	}
	if len(options.DryRun) > 0 || current.GetDeletionTimestamp() != nil {
		return current, nil
	}
	var seconds int64
	if pod, isPod := current.(*corev1.Pod); isPod && pod.Spec.NodeName != "" {
		seconds = ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
		seconds = ptr.Deref(options.GracePeriodSeconds, seconds)
	}
	current.SetDeletionGracePeriodSeconds(&seconds)
	current.SetDeletionTimestamp(&metav1.Time{Time: time.Now().Add(time.Duration(seconds) * time.Second)})
	s.store(current)
	return current, nil
}

func conflict(o client.Object) error {
	return apierrors.NewConflict(schema.GroupResource{}, o.GetName(), errors.New("the object has been modified"))
}

func refOf(o client.Object) object.Ref {
	return object.Ref{Kind: reflect.TypeOf(o).Elem().Name(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

func clone(o client.Object) client.Object {
	copied, _ := o.DeepCopyObject().(client.Object)
	return copied
}
