"""One module for each verb, with `run` and, if it has arguments, `configure`. Its docstring is its man page."""
