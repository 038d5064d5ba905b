"""Playing seasons into folders that survive being stopped, on this machine or a cluster, and opening them again."""

import threading

# A folder, by this process. Until then, a command that is stopped has nothing to resume. It is here so that Ctrl-C
# need import nothing: it may have come in the middle of an import.
has_claimed = threading.Event()
