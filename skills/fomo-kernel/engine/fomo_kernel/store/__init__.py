"""Coach memory on disk: immutable sessions and their projections."""
