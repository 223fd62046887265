"""The data sets that the project ships or knows how to read. Each module has a `load(folder)`."""
