"""Supervises the tools of a LangChain agent or a LangGraph graph."""

from ._supervisor import Supervisor

__all__ = ["Supervisor"]
