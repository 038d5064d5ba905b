"""The rulebook, compiled or interpreted. `simulator.Simulator` is the way in."""
