"""A Monte Carlo season simulator for tabletop hockey."""
