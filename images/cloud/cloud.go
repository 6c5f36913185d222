package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

type state struct {
	Instances     map[string]cloudapi.Instance     `json:"instances"`
	LoadBalancers map[string]cloudapi.LoadBalancer `json:"loadBalancers"`
	Routes        cloudapi.Routes                  `json:"routes"`
	// UnknownCalls are those that the adapter could not answer.
	UnknownCalls []string `json:"unknownCalls,omitempty"`
}

type cloud struct {
	config config
	// adapter is the zero value if the cloud speaks no real cloud's API.
	adapter adapter

	mu            sync.Mutex
	state         state
	faults        []fault
	revision      revision
	signIns       int
	balancersMade int

	// reachable is closed once no fault keeps the APIs from listening.
	reachable chan struct{}
}

func newCloud(config config) *cloud {
	c := &cloud{config: config, adapter: adapters[config.API], faults: slices.Clone(config.Faults), state: state{
		Instances:     map[string]cloudapi.Instance{},
		LoadBalancers: map[string]cloudapi.LoadBalancer{},
		Routes:        cloudapi.Routes{},
	}}
	c.revision = firstRevision()
	for _, name := range slices.Sorted(maps.Keys(config.Instances)) {
		c.addInstance(name, config.Instances[name])
	}
	c.reachable = make(chan struct{})
	if !c.hasFault(unreachable) {
		close(c.reachable)
	}
	return c
}

func (c *cloud) addInstance(name, internalIP string) {
	instance := cloudapi.Instance{
		Name:       name,
		ProviderID: c.newProviderID(),
		InternalIP: internalIP,
		ExternalIP: fmt.Sprintf("203.0.113.%d", len(c.state.Instances)+1),
		Placement:  &cloudapi.Placement{Zone: "zone-a"},
		Cluster:    "kubernetes",
	}
	if c.adapter.networkIsOptional && c.config.Network == "" {
		instance.ExternalIP = internalIP
		instance.InternalIP = ""
	}
	c.state.Instances[name] = instance
	c.noteChange()
}

// The id is random, so that a node can have learnt it only from the cloud.
func (c *cloud) newProviderID() string {
	if c.adapter.newProviderID != nil {
		return c.adapter.newProviderID()
	}
	return fmt.Sprintf("%s://i-%s", c.config.Provider, strings.ToLower(rand.Text()[:12]))
}

func (c *cloud) api() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/sessions", c.signIn)
	routes.HandleFunc("GET /v1/instances", c.locked(c.listInstances))
	routes.HandleFunc("GET /v1/instances/{name}", c.locked(c.getInstance))
	routes.HandleFunc("PUT /v1/instances/{name}", c.locked(c.putInstance))
	routes.HandleFunc("PATCH /v1/instances/{name}", c.locked(c.renameInstance))
	routes.HandleFunc("GET /v1/routes", c.locked(c.getRoutes))
	routes.HandleFunc("PUT /v1/routes/{name}", c.locked(c.putRoute))
	routes.HandleFunc("DELETE /v1/routes/{name}", c.locked(c.deleteRoute))
	routes.HandleFunc("GET /v1/load-balancers/{name}", c.locked(c.getLoadBalancer))
	routes.HandleFunc("PUT /v1/load-balancers/{name}", c.locked(c.putLoadBalancer))
	routes.HandleFunc("DELETE /v1/load-balancers/{name}", c.locked(c.deleteLoadBalancer))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		isAccepted := c.accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		c.mu.Unlock()
		if !isAccepted {
			http.Error(w, "the token is not valid", http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

func (c *cloud) locked(handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		handler(w, r)
	}
}

func (c *cloud) signIn(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	c.signIns++
	refused := c.signIns <= c.config.RefusedSignIns
	c.mu.Unlock()
	if refused {
		http.Error(w, "the project is still being set up", http.StatusServiceUnavailable)
		return
	}
	select {
	case <-time.After(c.config.SignInDelay):
	case <-r.Context().Done():
	}
}

func (c *cloud) listInstances(w http.ResponseWriter, r *http.Request) {
	found, refusal := c.findInstances(r.URL.Query().Get("name"))
	switch refusal.Kind {
	case permissionDenied:
		http.Error(w, cmp.Or(refusal.Message, "the token's role lacks the permission instances.list"), http.StatusForbidden)
	case throttled:
		http.Error(w, cmp.Or(refusal.Message, "the project has used up its requests for this hour"), http.StatusTooManyRequests)
	case otherError:
		http.Error(w, refusal.Message, http.StatusConflict)
	default:
		reply(w, found)
	}
}

func (c *cloud) getInstance(w http.ResponseWriter, r *http.Request) {
	replyWithNamed(w, r, c.state.Instances)
}

func (c *cloud) putInstance(w http.ResponseWriter, r *http.Request) {
	if _, exists := c.state.Instances[r.PathValue("name")]; !exists {
		c.addInstance(r.PathValue("name"), "")
	}
	c.getInstance(w, r)
}

func (c *cloud) renameInstance(w http.ResponseWriter, r *http.Request) {
	instance, exists := c.state.Instances[r.PathValue("name")]
	if !exists {
		http.NotFound(w, r)
		return
	}
	var wanted cloudapi.Instance
	if !decode(w, r, &wanted) {
		return
	}
	delete(c.state.Instances, instance.Name)
	instance.Name = wanted.Name
	c.state.Instances[instance.Name] = instance
	c.noteChange()
}

func (c *cloud) getRoutes(w http.ResponseWriter, _ *http.Request) { reply(w, c.state.Routes) }

func (c *cloud) putRoute(w http.ResponseWriter, r *http.Request) {
	var cidr string
	if decode(w, r, &cidr) {
		c.state.Routes[r.PathValue("name")] = cidr
	}
}

func (c *cloud) deleteRoute(_ http.ResponseWriter, r *http.Request) {
	delete(c.state.Routes, r.PathValue("name"))
}

func (c *cloud) getLoadBalancer(w http.ResponseWriter, r *http.Request) {
	replyWithNamed(w, r, c.state.LoadBalancers)
}

func (c *cloud) putLoadBalancer(w http.ResponseWriter, r *http.Request) {
	var wanted cloudapi.LoadBalancer
	if !decode(w, r, &wanted) {
		return
	}
	balancer, exists := c.state.LoadBalancers[r.PathValue("name")]
	if !exists {
		balancer = c.addLoadBalancer(r.PathValue("name"))
	}
	balancer.Targets = wanted.Targets
	c.state.LoadBalancers[balancer.Name] = balancer
	reply(w, balancer)
}

func (c *cloud) addLoadBalancer(name string) cloudapi.LoadBalancer {
	c.balancersMade++
	balancer := cloudapi.LoadBalancer{Name: name, Address: fmt.Sprintf("198.51.100.%d", c.balancersMade), Targets: []string{}}
	c.state.LoadBalancers[name] = balancer
	return balancer
}

func (c *cloud) deleteLoadBalancer(_ http.ResponseWriter, r *http.Request) {
	delete(c.state.LoadBalancers, r.PathValue("name"))
}

func (c *cloud) serveState(w http.ResponseWriter, _ *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply(w, c.state)
}

func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	err := json.NewDecoder(r.Body).Decode(into)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

func replyWithNamed[T any](w http.ResponseWriter, r *http.Request, byName map[string]T) {
	if item, exists := byName[r.PathValue("name")]; exists {
		reply(w, item)
	} else {
		http.NotFound(w, r)
	}
}

func reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(value); err != nil {
		log.Print(err)
	}
}
