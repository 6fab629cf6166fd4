"""The process itself: its event loop, threads, signals and limits. Nothing here knows of links."""
