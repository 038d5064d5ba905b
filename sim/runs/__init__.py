"""Playing seasons into folders that survive being stopped, on this machine or a cluster, and opening them again."""
