"""The service's methods, its fair sharing of the machine, and the gRPC server."""
