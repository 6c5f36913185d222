package fakeapi

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

var (
	kindsByVersion = map[string][]string{
		"v1": {
			object.Pod, object.Node, object.Namespace, object.Service, object.ServiceAccount, object.Secret, object.ConfigMap,
			"Event", "LimitRange", "ResourceQuota",
		},
		"apps/v1":  {object.Deployment, object.ReplicaSet, object.DaemonSet, object.StatefulSet},
		"batch/v1": {object.Job},

		"rbac.authorization.k8s.io/v1": {object.Role, object.RoleBinding, object.ClusterRole, object.ClusterRoleBinding},
	}
	clusterScoped = []string{object.Node, object.Namespace, object.ClusterRole, object.ClusterRoleBinding}
	apiPath       = regexp.MustCompile(`^/apis?/((?:[\w.]+/)?v1)(?:/namespaces/([^/]+))?(?:/(\w+))?(?:/([^/]+))?$`)
)

func resourceOf(kind string) string { return strings.ToLower(kind) + "s" }

// ServeHTTP answers a request to the Kubernetes API.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/log") {
		if s.LogsAreOutOfReach {
			http.Error(w, "no preferred addresses found", http.StatusInternalServerError)
			return
		}
		_, _ = io.WriteString(w, s.Log)
		return
	}
	answer, err := s.route(r)
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		failure, isStatus := errors.AsType[*apierrors.StatusError](err)
		if !isStatus {
			failure = apierrors.NewInternalError(err)
		}
		status := failure.Status()
		status.APIVersion, status.Kind = "v1", "Status"
		w.WriteHeader(int(status.Code))
		answer = status
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *Server) route(r *http.Request) (any, error) {
	parts := apiPath.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		return discover(r.URL.Path), nil
	}
	version, namespace, resource, name := parts[1], parts[2], parts[3], parts[4]
	if resource == "" && namespace != "" {
		namespace, resource, name = "", resourceOf(object.Namespace), namespace
	}
	if resource == "" {
		return listResources(version), nil
	}
	for _, kind := range kindsByVersion[version] {
		if resourceOf(kind) != resource {
			continue
		}
		ref := object.Ref{Kind: kind, Namespace: namespace, Name: name}
		if r.URL.Query().Has("watch") {
			return nil, apierrors.NewMethodNotSupported(schema.GroupResource{Resource: resource}, "watch")
		}
		if r.Method == http.MethodGet && name == "" {
			return s.list(version, ref), nil
		}
		o, err := s.handleObject(r, ref)
		if err == nil {
			o.GetObjectKind().SetGroupVersionKind(schema.FromAPIVersionAndKind(version, kind))
		}
		return o, err
	}
	return nil, apierrors.NewNotFound(schema.GroupResource{Resource: resource}, name)
}

func (s *Server) handleObject(r *http.Request, ref object.Ref) (client.Object, error) {
	var body []byte
	var err error
	if r.Body != nil {
		body, err = io.ReadAll(r.Body)
	}
	if err != nil {
		return nil, err
	}
	sent := kube.Empty(ref.Kind)
	options := &metav1.DeleteOptions{}
	switch r.Method {
	case http.MethodPost:
		_, _, err = scheme.Codecs.UniversalDeserializer().Decode(body, nil, sent)
		ref.Name = sent.GetName()
	case http.MethodDelete:
		_, _, err = scheme.Codecs.UniversalDeserializer().Decode(body, nil, options)
	}
	if err != nil {
		return nil, err
	}
	dryRun := r.URL.Query().Has("dryRun") || len(options.DryRun) > 0
	isWrite := r.Method != http.MethodGet && !dryRun
	if isWrite && s.BeforeWrite != nil {
		s.BeforeWrite(r.Method, ref)
	}

	s.lock()
	defer s.mu.Unlock()
	o := s.objects[ref]
	switch {
	case r.Method == http.MethodPost:
		o, err = s.create(sent, dryRun)
	case o == nil:
		err = apierrors.NewNotFound(schema.GroupResource{Resource: resourceOf(ref.Kind)}, ref.Name)
	case r.Method == http.MethodPatch:
		o, err = s.patch(o, types.PatchType(r.Header.Get("Content-Type")), body, dryRun)
	case r.Method == http.MethodDelete:
		o, err = s.delete(o, options)
	}
	if err != nil {
		return nil, err
	}
	if isWrite {
		s.writes = append(s.writes, r.Method+" "+ref.String())
	}
	return clone(o), nil
}

func (s *Server) list(version string, of object.Ref) any {
	s.lock()
	defer s.mu.Unlock()
	items := []client.Object{}
	for ref, o := range s.objects {
		if ref.Kind == of.Kind && (of.Namespace == "" || ref.Namespace == of.Namespace) {
			items = append(items, clone(o))
		}
	}
	return map[string]any{"apiVersion": version, "kind": of.Kind + "List", "items": items}
}

func discover(path string) any {
	if path != "/apis" {
		return metav1.APIVersions{Versions: []string{"v1"}}
	}
	var list metav1.APIGroupList
	for _, group := range []string{"apps", "batch", "rbac.authorization.k8s.io"} {
		versions := []metav1.GroupVersionForDiscovery{{GroupVersion: group + "/v1", Version: "v1"}}
		list.Groups = append(list.Groups, metav1.APIGroup{Name: group, Versions: versions})
	}
	return list
}

func listResources(version string) metav1.APIResourceList {
	list := metav1.APIResourceList{GroupVersion: version}
	for _, kind := range kindsByVersion[version] {
		resource := metav1.APIResource{Name: resourceOf(kind), Kind: kind, Namespaced: !slices.Contains(clusterScoped, kind)}
		resource.Verbs = []string{"create", "delete", "get", "list", "patch"}
		list.APIResources = append(list.APIResources, resource)
	}
	return list
}
