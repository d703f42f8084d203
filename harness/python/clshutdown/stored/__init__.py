"""What runs have stored, as records. schema.json describes their keys."""
from .causes import Cause, Frame, Stack
from .journals import Event, Journal, load_journals
from .runs import CaseResult, Exploration, Finding, Run
from .subjects import LEVELS, Answer, Part, Rule, Subject, load_subjects

__all__ = ["LEVELS", "Answer", "CaseResult", "Cause", "Event", "Exploration", "Finding", "Frame", "Journal",
           "Part", "Rule", "Run", "Stack", "Subject", "load_journals", "load_subjects"]
