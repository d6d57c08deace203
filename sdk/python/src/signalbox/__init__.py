"""Puts an agent under the supervision of a Signalbox server."""
