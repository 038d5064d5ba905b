"""Every combination of some settings' values, played on the same dice."""
