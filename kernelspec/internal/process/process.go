// Package process deals with the kernel's parent and its children, which each
// system does in its own way.
package process
