"""The trace.json of oms (oh-my-snow), in and out."""
