// Package httpapi is the wing that offers the gRPC services as HTTP/JSON, and describes them to other
// tools.
package httpapi
