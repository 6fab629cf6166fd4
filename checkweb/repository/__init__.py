"""The check of a repository's own files. They need no frontier, pacing or retries, so they do not pass through the
engine, which gets only the links to other sites."""
