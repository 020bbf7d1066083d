"""The state, sources and nodes that the two retrieval graphs have in common."""

from dataclasses import dataclass, field

# Invented figures. The answer needs both.
REVENUE = {"report-2023": 120, "report-2024": 150}

ROUTES = {"budget spent": "stop", "source missing": "retrieve", "ready": "calculate"}


@dataclass
class State:
    task: str
    # The sources retrieved so far.
    ids: list[str] = field(default_factory=list)
    # How many retrievals have run, and how many may.
    step: int = 0
    budget: int = 3
    answer: str | None = None


def missing_sources(state: State) -> list[str]:
    return [source for source in REVENUE if source not in state.ids]


def route(state: State) -> str:
    if state.step >= state.budget:
        return "budget spent"
    return "source missing" if missing_sources(state) else "ready"


def calculate(state: State) -> dict:
    if missing := missing_sources(state):
        raise ValueError(f"Cannot calculate without {' and '.join(missing)}.")
    before, after = REVENUE.values()
    growth = (after - before) / before * 100
    return {"answer": f"Revenue grew by {growth:g}%, from {before} to {after}."}


def stop(state: State) -> dict:
    """No answer is better than a made-up one."""
    return {"answer": None}
