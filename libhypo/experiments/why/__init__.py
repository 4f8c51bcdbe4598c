"""Choose the experiments that explain a failure."""
