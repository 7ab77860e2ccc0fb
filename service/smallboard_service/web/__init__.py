"""The analysis board: a static page, and the service's methods as JSON over HTTP."""
