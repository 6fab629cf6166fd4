"""Reaching a server: names, connections, TLS, proxies and credentials."""
