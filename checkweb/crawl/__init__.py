"""What the engine is made of: which URL to request, when, as whom, and what is known so far."""
