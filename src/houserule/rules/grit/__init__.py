"""Gritty Cypher, by Christopher Robin Negelein."""
