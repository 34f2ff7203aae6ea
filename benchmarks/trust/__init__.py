"""Stress scripts that try to lose knowledge. Each exits with 1 if it can."""
