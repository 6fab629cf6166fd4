"""What `fetch.py` is made of: names, proxies, TLS, connections, and the meaning of a response."""
