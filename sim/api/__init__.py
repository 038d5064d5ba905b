"""The public functions, which `sim` hands out. Each command is a thin call to one of them."""
