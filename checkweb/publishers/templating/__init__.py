"""What Hugo, Jekyll and GitBook have in common: their pages hold the tags of a template language."""
