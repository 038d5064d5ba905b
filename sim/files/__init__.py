"""Reads users' files into the model, and writes files whole or not at all."""
