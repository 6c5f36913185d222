// Command fake serves the API of Acme, a made-up cloud. It keeps no servers of its own, and learns each from repro's simulated cloud.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"path"
)

const (
	listenAddress  = "127.0.0.1:8480"
	simulatedCloud = "http://192.0.2.10:7480"
)

// An instance is a node as the simulated cloud describes it.
type instance struct {
	ProviderID string `json:"providerID"`
	InternalIP string `json:"internalIP"`
	ExternalIP string `json:"externalIP"`
}

// A server is a node as Acme's API describes it.
type server struct {
	ID        string `json:"id"`
	Region    string `json:"region"`
	PrivateIP string `json:"private_ip"`
	PublicIP  string `json:"public_ip"`
}

func main() {
	http.HandleFunc("GET /servers/{name}", getServer)
	log.Print("serving Acme's API")
	log.Fatal(http.ListenAndServe(listenAddress, nil))
}

func getServer(w http.ResponseWriter, r *http.Request) {
	instances, err := instancesNamed(r.Context(), r.PathValue("name"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	if len(instances) == 0 {
		http.NotFound(w, r)
		return
	}
	found := instances[0]
	answer := server{ID: path.Base(found.ProviderID), Region: "north", PrivateIP: found.InternalIP, PublicIP: found.ExternalIP}
	if err := json.NewEncoder(w).Encode(answer); err != nil {
		log.Print(err)
	}
}

func instancesNamed(ctx context.Context, name string) ([]instance, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, simulatedCloud+"/v1/instances?name="+url.QueryEscape(name), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("CLOUD_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the simulated cloud answers %s", response.Status)
	}
	var instances []instance
	err = json.NewDecoder(response.Body).Decode(&instances)
	return instances, err
}
