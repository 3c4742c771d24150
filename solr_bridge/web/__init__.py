"""The sidecar's HTTP side: routes, pages and the server."""
