"""Decision trails: tab-separated rows, written as work runs, and checked against the facts afterwards."""
