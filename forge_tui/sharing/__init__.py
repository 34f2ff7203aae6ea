"""What goes out: packs, the hub, the site and other exports."""
