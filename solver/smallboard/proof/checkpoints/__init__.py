"""Keeps a proof on disk while it runs, so that it can be resumed."""
