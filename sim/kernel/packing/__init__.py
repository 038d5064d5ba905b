"""Plain Python that turns a checked `Setup` into the kernel's record. It decides results, so it is in the engine."""
