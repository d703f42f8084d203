"""Turns the stored results of clshutdown into reports and reproducers."""
