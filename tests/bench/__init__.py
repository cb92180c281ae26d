"""Benchmarks, each run as a module inside the lab."""
