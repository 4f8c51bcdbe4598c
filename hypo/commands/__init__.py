"""One module for each verb, with `configure` and `run`. Its docstring is the text of its man page."""
