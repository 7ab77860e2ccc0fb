"""The solver's side of certificates. The checker is a program apart, in solver/checker."""
