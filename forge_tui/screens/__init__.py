"""The screens, tabs and dialogs of the workbench."""
