"""The long runs over real assemblies, which `make sweep` starts."""
