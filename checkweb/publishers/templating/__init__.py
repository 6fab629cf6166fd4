"""What Hugo and Jekyll have in common: their pages hold the tags of a template language."""
