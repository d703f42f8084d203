"""Reads what a run stored: results.json and the journals beside it. schema.json describes both."""
from .causes import Cause, Frame, Stack, derived_causes, merged_causes
from .journals import Event, Journal, load_journal
from .runs import (LEVELS, Answer, CaseResult, Collection, Exploration, Finding, Part, Rule, Run, load_run,
                   path_in)

__all__ = ["LEVELS", "Answer", "CaseResult", "Cause", "Collection", "Event", "Exploration", "Finding",
           "Frame", "Journal", "Part", "Rule", "Run", "Stack", "derived_causes", "load_journal", "load_run",
           "merged_causes", "path_in"]
