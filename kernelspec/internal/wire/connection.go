// Package wire carries Jupyter messages: the connection file, signatures and
// the five sockets. It knows nothing of what the messages ask for.
//
// zmq4 speaks ZMTP with each peer. Its sockets are not used, because they serve
// all peers in turn, so that one silent or stalled peer would hold up the rest.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"

	"github.com/gpnb/gpnotes/kernelspec/internal/wire/early"
)

// Connection is the content of a Jupyter connection file.
type Connection struct {
	Transport   string `json:"transport"`
	IP          string `json:"ip"`
	ShellPort   int    `json:"shell_port"`
	ControlPort int    `json:"control_port"`
	StdinPort   int    `json:"stdin_port"`
	IOPubPort   int    `json:"iopub_port"`
	HBPort      int    `json:"hb_port"`
	Key         string `json:"key"`
	Scheme      string `json:"signature_scheme"`
}

// ReadConnection reads a connection file.
func ReadConnection(path string) (Connection, error) {
	c := Connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256"}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, fmt.Errorf("reading the connection file: %w", err)
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is not a connection file: %w", path, err)
	}
	if min(c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HBPort) <= 0 {
		return c, fmt.Errorf("%s is not a connection file: it must give all five ports", path)
	}
	if c.IP == "" {
		return c, fmt.Errorf("%s gives an empty ip", path)
	}
	return c, nil
}

func (c Connection) listen(port int) (net.Listener, error) {
	switch c.Transport {
	case "tcp":
		if file := early.Take(port); file != nil {
			listener, err := net.FileListener(file)
			return listener, errors.Join(err, file.Close())
		}
		host := c.IP
		if host == "*" { // ZeroMQ's name for every interface
			host = ""
		}
		return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	case "ipc":
		path := fmt.Sprintf("%s-%d", c.IP, port)
		// A kernel that was killed leaves its socket behind, and a restart uses the same path.
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		return net.Listen("unix", path)
	}
	return nil, fmt.Errorf("unknown transport %q: use tcp or ipc", c.Transport)
}
