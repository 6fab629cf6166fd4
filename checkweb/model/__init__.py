"""The values that every part shares, and the pure rules about them. Nothing here does I/O or reads a clock."""
