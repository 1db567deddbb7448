"""Typed clients of the gRPC services. Each takes a `tlink.client.connection.Connection`."""
