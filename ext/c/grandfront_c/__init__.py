"""The engine as a C library, and bots written in C."""
