"""The compose deployment under kills, long load, overload and malformed input, all on loopback."""
