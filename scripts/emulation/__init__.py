"""Compares the executor with the vendor's x86 emulation of HTP."""
