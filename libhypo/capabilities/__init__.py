"""What is built on the core. No package here imports another, and the core knows them only from this list."""

# A package is loaded for a topic that has one of its events, or that uses one of these framing or hypothesis fields.
PACKAGES: dict[str, tuple[str, ...]] = {"agents": (), "guard": (), "trace": ("lane",), "trail": (), "units": ("done",)}
