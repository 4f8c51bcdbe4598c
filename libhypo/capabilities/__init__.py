"""What is built on the core. No package here imports another."""
