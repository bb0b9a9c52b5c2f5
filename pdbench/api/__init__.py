"""The functions that `pdbench` exports. None writes a file unless it is given a folder or a path."""
