"""Plays seasons on this machine's cores or a cluster, into folders that survive being stopped."""
