"""Other people's tables of real statistics, read into one checked season."""
