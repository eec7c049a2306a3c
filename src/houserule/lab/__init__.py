"""Exact odds and simulated fights. Nothing here knows a rule: it asks the engine."""
