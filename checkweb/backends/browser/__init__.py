"""Pages run in Chromium, for --render."""
