"""What lies around a site on disk: its git repository, its generator, and its host's rules."""
