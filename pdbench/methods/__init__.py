"""What steps and models are built from and known by: the registry, traits, search ranges and base classes."""
