"""The app in the browser. Like the command line, it only calls the public functions and shows their blocks."""
