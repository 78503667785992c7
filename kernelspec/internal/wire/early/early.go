// Package early opens the kernel's ports before the rest of the program has started.
//
// A client connects about 10 ms after it starts the kernel, and if it is refused
// ZeroMQ waits 100 to 200 ms to try again: most of the time to the first result.
// Initialising all packages takes longer than 10 ms, but a package is initialised
// as soon as its imports are. So this one must import little, and not package net.
package early

import "os"

var listeners = map[int]*os.File{}

// Take hands over the socket that is listening on a port, or nil. Only Jupyter's
// default, TCP on 127.0.0.1, is opened early.
func Take(port int) *os.File {
	listener := listeners[port]
	delete(listeners, port)
	return listener
}
