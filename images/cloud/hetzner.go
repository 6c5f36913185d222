package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// hetzner speaks version 1 of the Hetzner Cloud API. Its handlers run with the cloud's lock held.
type hetzner struct {
	cloud   *cloud
	created time.Time
	// actions are those that have been run. An action's id is its index plus one.
	actions   []hetznerAction
	balancers []*hetznerBalancer
}

const hetznerPrefix = "hcloud://"

func newHetznerProviderID() string {
	const smallest = 100_000_000
	return hetznerPrefix + strconv.Itoa(smallest+rand.IntN(9*smallest))
}

func newHetzner(c *cloud) http.Handler {
	h := &hetzner{cloud: c, created: time.Now().UTC().Truncate(time.Second)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/locations", h.listLocations)
	routes.HandleFunc("GET /v1/servers", h.listServers)
	routes.HandleFunc("GET /v1/servers/{id}", h.getServer)
	routes.HandleFunc("GET /v1/networks", h.listNetworks)
	routes.HandleFunc("GET /v1/networks/{id}", h.getNetwork)
	routes.HandleFunc("POST /v1/networks/{id}/actions/add_route", h.addRoute)
	routes.HandleFunc("POST /v1/networks/{id}/actions/delete_route", h.deleteRoute)
	routes.HandleFunc("GET /v1/load_balancers", h.listBalancers)
	routes.HandleFunc("POST /v1/load_balancers", h.createBalancer)
	routes.HandleFunc("GET /v1/load_balancers/{id}", h.ofBalancer(h.getBalancer))
	routes.HandleFunc("PUT /v1/load_balancers/{id}", h.ofBalancer(h.updateBalancer))
	routes.HandleFunc("DELETE /v1/load_balancers/{id}", h.ofBalancer(h.deleteBalancer))
	routes.HandleFunc("POST /v1/load_balancers/{id}/actions/add_target", h.ofBalancer(h.addTarget))
	routes.HandleFunc("POST /v1/load_balancers/{id}/actions/remove_target", h.ofBalancer(h.removeTarget))
	routes.HandleFunc("POST /v1/load_balancers/{id}/actions/add_service", h.ofBalancer(h.addService))
	routes.HandleFunc("POST /v1/load_balancers/{id}/actions/update_service", h.ofBalancer(h.updateService))
	routes.HandleFunc("POST /v1/load_balancers/{id}/actions/delete_service", h.ofBalancer(h.deleteService))
	routes.HandleFunc("GET /v1/actions/{id}", h.getAction)
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { h.refuseUnknown(w, r.Method+" "+r.URL.Path) })

	return c.locked(func(w http.ResponseWriter, r *http.Request) {
		token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !isBearer || !c.accepts(token) {
			hetznerError{Code: "unauthorized", Message: "unable to authenticate"}.write(w, http.StatusUnauthorized)
			return
		}
		// To pass over a filter would give a wrong answer that looks right.
		for parameter := range r.URL.Query() {
			selectsBalancers := parameter == "label_selector" && r.URL.Path == "/v1/load_balancers"
			if !selectsBalancers && !slices.Contains([]string{"name", "page", "per_page"}, parameter) {
				h.refuseUnknown(w, r.Method+" "+r.URL.Path+"?"+parameter)
				return
			}
		}
		routes.ServeHTTP(w, r)
	})
}

type hetznerError struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Details any    `json:"details"`
}

func (e hetznerError) write(w http.ResponseWriter, status int) {
	replyWithStatus(w, status, map[string]any{"error": e})
}

func replyWithStatus(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	reply(w, value)
}

// refuseUnknown does not answer 404, which a client would take for an object that does not exist.
func (h *hetzner) refuseUnknown(w http.ResponseWriter, call string) {
	h.cloud.noteUnknownCall(call)
	message := "the emulated Hetzner Cloud API does not know the call " + call
	hetznerError{Code: "not_implemented", Message: message}.write(w, http.StatusNotImplemented)
}

func hetznerNotFound(w http.ResponseWriter, r *http.Request, kind string) {
	message := fmt.Sprintf("%s with ID '%s' not found", kind, r.PathValue("id"))
	hetznerError{Code: "not_found", Message: message}.write(w, http.StatusNotFound)
}

func hetznerInvalidInput(w http.ResponseWriter, field, problem string) {
	details := map[string]any{"fields": []any{map[string]any{"name": field, "messages": []string{problem}}}}
	message := fmt.Sprintf("invalid input in field '%s': %s", field, problem)
	hetznerError{Code: "invalid_input", Message: message, Details: details}.write(w, http.StatusUnprocessableEntity)
}

// hetznerDecode refuses the request unless its body fits.
func hetznerDecode(w http.ResponseWriter, r *http.Request, into any) bool {
	err := json.NewDecoder(r.Body).Decode(into)
	if err != nil {
		hetznerInvalidJSON(w, err)
	}
	return err == nil
}

func hetznerInvalidJSON(w http.ResponseWriter, err error) {
	hetznerError{Code: "json_error", Message: "invalid JSON: " + err.Error()}.write(w, http.StatusBadRequest)
}

// hetznerRefusal words a fault that refuses a lookup.
func hetznerRefusal(w http.ResponseWriter, refusal fault) {
	switch refusal.Kind {
	case permissionDenied:
		message := cmp.Or(refusal.Message, "insufficient permissions for this request")
		hetznerError{Code: "forbidden", Message: message}.write(w, http.StatusForbidden)
	case throttled:
		w.Header().Set("RateLimit-Limit", "3600")
		w.Header().Set("RateLimit-Remaining", "0")
		w.Header().Set("RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		message := cmp.Or(refusal.Message, "limit of 3600 requests per hour reached")
		hetznerError{Code: "rate_limit_exceeded", Message: message}.write(w, http.StatusTooManyRequests)
	default:
		hetznerError{Code: "server_error", Message: refusal.Message}.write(w, http.StatusInternalServerError)
	}
}
