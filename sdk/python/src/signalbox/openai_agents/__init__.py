"""Supervises the tools of agents that are built with the OpenAI Agents SDK."""

from ._supervisor import Supervisor

__all__ = ["Supervisor"]
