"""The runtime: everything needed to play a package, and nothing that authors one."""
