"""The full search: MTD(f) over the proof graph, on threads or a cluster, within any limits."""
