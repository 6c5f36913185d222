package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

type hetznerNetwork struct {
	ID      int64             `json:"id"`
	Name    string            `json:"name"`
	Created time.Time         `json:"created"`
	IPRange string            `json:"ip_range"`
	Routes  []hetznerRoute    `json:"routes"`
	Servers []json.Number     `json:"servers"`
	Labels  map[string]string `json:"labels"`
}

type hetznerRoute struct {
	Destination string `json:"destination"`
	Gateway     string `json:"gateway"`
}

type hetznerAction struct {
	ID       int       `json:"id"`
	Command  string    `json:"command"`
	Status   string    `json:"status"`
	Progress int       `json:"progress"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished"`
}

// networkID is the network's name if that is a number, because a controller takes a number for an id.
func (h *hetzner) networkID() int64 {
	const anyID = 4711
	if id, err := strconv.ParseInt(h.cloud.config.Network, 10, 64); err == nil {
		return id
	}
	return anyID
}

func (h *hetzner) network() hetznerNetwork {
	const rangeBits = 16
	network := hetznerNetwork{
		ID:      h.networkID(),
		Name:    h.cloud.config.Network,
		Created: h.created,
		Routes:  []hetznerRoute{},
		Servers: []json.Number{},
		Labels:  map[string]string{},
	}
	state := h.cloud.state
	for _, name := range slices.Sorted(maps.Keys(state.Instances)) {
		instance := state.Instances[name]
		address, err := netip.ParseAddr(instance.InternalIP)
		if err != nil {
			continue // It is not in the network.
		}
		network.IPRange = netip.PrefixFrom(address, rangeBits).Masked().String()
		network.Servers = append(network.Servers, hetznerServerID(instance))
		if destination, hasRoute := state.Routes[name]; hasRoute {
			network.Routes = append(network.Routes, hetznerRoute{Destination: destination, Gateway: instance.InternalIP})
		}
	}
	return network
}

func (h *hetzner) listNetworks(w http.ResponseWriter, r *http.Request) {
	var networks []hetznerNetwork
	if name := h.cloud.config.Network; name != "" && passesNameFilter(r, name) {
		networks = append(networks, h.network())
	}
	hetznerPage(w, r, "networks", networks)
}

// findNetwork refuses the request unless its path has the network's id.
func (h *hetzner) findNetwork(w http.ResponseWriter, r *http.Request) bool {
	exists := h.cloud.config.Network != "" && r.PathValue("id") == strconv.FormatInt(h.networkID(), 10)
	if !exists {
		hetznerNotFound(w, r, "network")
	}
	return exists
}

func (h *hetzner) getNetwork(w http.ResponseWriter, r *http.Request) {
	if h.findNetwork(w, r) {
		reply(w, map[string]any{"network": h.network()})
	}
}

// readRoute returns the route in a request and the instance that is its gateway, or else refuses the request.
func (h *hetzner) readRoute(w http.ResponseWriter, r *http.Request) (route hetznerRoute, gateway string, isValid bool) {
	if !h.findNetwork(w, r) || !hetznerDecode(w, r, &route) {
		return route, "", false
	}
	if _, err := netip.ParsePrefix(route.Destination); err != nil {
		hetznerInvalidInput(w, "destination", "is not a range of addresses")
		return route, "", false
	}
	for name, instance := range h.cloud.state.Instances {
		if route.Gateway != "" && instance.InternalIP == route.Gateway {
			return route, name, true
		}
	}
	hetznerInvalidInput(w, "gateway", "is not the address of a server in the network")
	return route, "", false
}

func (h *hetzner) addRoute(w http.ResponseWriter, r *http.Request) {
	route, gateway, isValid := h.readRoute(w, r)
	if !isValid {
		return
	}
	routes := h.cloud.state.Routes
	switch {
	case slices.Contains(slices.Collect(maps.Values(routes)), route.Destination):
		hetznerInvalidInput(w, "destination", "has a route already")
	case routes[gateway] != "":
		hetznerInvalidInput(w, "gateway", "has a route already, and the emulated cloud holds one for each server")
	default:
		routes[gateway] = route.Destination
		h.finishAction(w, "add_route")
	}
}

func (h *hetzner) deleteRoute(w http.ResponseWriter, r *http.Request) {
	route, gateway, isValid := h.readRoute(w, r)
	if !isValid {
		return
	}
	if h.cloud.state.Routes[gateway] != route.Destination {
		hetznerError{Code: "not_found", Message: "route not found"}.write(w, http.StatusNotFound)
		return
	}
	delete(h.cloud.state.Routes, gateway)
	h.finishAction(w, "delete_route")
}

// finishAction replies with an action that has succeeded already.
func (h *hetzner) finishAction(w http.ResponseWriter, command string) {
	replyWithStatus(w, http.StatusCreated, map[string]any{"action": h.addAction(command)})
}

func (h *hetzner) addAction(command string) hetznerAction {
	now := time.Now().UTC().Truncate(time.Second)
	action := hetznerAction{ID: len(h.actions) + 1, Command: command, Status: "success", Progress: 100, Started: now, Finished: now}
	h.actions = append(h.actions, action)
	return action
}

func (h *hetzner) getAction(w http.ResponseWriter, r *http.Request) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1 || id > len(h.actions) {
		hetznerNotFound(w, r, "action")
		return
	}
	reply(w, map[string]any{"action": h.actions[id-1]})
}
