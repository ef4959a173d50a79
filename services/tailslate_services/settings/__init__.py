"""Settings: how they are loaded, their groups, and which groups each command has."""
