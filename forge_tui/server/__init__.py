"""HTTP: the API, and the workbench in a browser."""
