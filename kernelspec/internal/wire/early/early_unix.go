//go:build unix

package early

import (
	"encoding/json"
	"os"
	"syscall"
)

// Whatever fails here is tried again, and reported, by package wire.
func init() {
	if len(os.Args) < 3 || os.Args[1] != "kernel" {
		return
	}
	var connection map[string]any
	data, err := os.ReadFile(os.Args[2])
	if err != nil || json.Unmarshal(data, &connection) != nil || connection["transport"] != "tcp" || connection["ip"] != "127.0.0.1" {
		return
	}
	for _, channel := range []string{"shell", "iopub", "stdin", "control", "hb"} {
		if port, ok := connection[channel+"_port"].(float64); ok && port > 0 {
			listen(int(port))
		}
	}
}

func listen(port int) {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return
	}
	syscall.CloseOnExec(fd)
	if syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1) != nil ||
		syscall.Bind(fd, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) != nil ||
		syscall.Listen(fd, syscall.SOMAXCONN) != nil {
		_ = syscall.Close(fd) // it was never used
		return
	}
	listeners[port] = os.NewFile(uintptr(fd), "listener")
}
