"""The search for the smallest change to the rules that gives some wanted figures."""
