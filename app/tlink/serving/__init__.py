"""Wires the services to gRPC and Celery. Each has a module of its name here."""

SERVICES = ("parser", "classifier", "crowd", "active")
