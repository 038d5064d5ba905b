"""Speed, memory and disk, measured against the cost of the dice. Run `make bench` on an idle Linux or macOS machine."""
