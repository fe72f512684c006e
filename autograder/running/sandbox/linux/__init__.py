"""Confinement, with what the Linux kernel offers."""
