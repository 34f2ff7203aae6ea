"""A small invented project to try the workbench on."""
