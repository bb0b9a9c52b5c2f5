"""What pdbench needs from the machine: paths, imports, messages and progress, and worker processes."""
