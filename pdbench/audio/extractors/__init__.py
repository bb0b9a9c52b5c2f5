"""The built-in extractors. Each file registers one."""
