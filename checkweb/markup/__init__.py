"""What each kind of markup links to, and where in its source."""
