"""The Python API of studies. Each protocol's function is in its own folder, and `tribunal` exports it."""
