// Command listener takes TCP connections and UDP datagrams on one free port, and prints the line that each brings.
// The specs run it outside a cluster, to see what gets there.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
)

func main() {
	var config net.ListenConfig
	connections, err := config.Listen(context.Background(), "tcp4", ":0")
	if err != nil {
		log.Fatal(err)
	}
	datagrams, err := config.ListenPacket(context.Background(), "udp4", connections.Addr().String())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", connections.Addr())
	go printDatagrams(datagrams)
	printConnections(connections)
}

func printDatagrams(datagrams net.PacketConn) {
	buffer := make([]byte, 1024)
	for {
		length, _, err := datagrams.ReadFrom(buffer)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("udp %s", buffer[:length])
	}
}

func printConnections(connections net.Listener) {
	for {
		connection, err := connections.Accept()
		if err != nil {
			log.Fatal(err)
		}
		line, _ := bufio.NewReader(connection).ReadString('\n') // A connection that brings nothing is printed too.
		fmt.Printf("tcp %s", line)
		_ = connection.Close()
	}
}
