"""Grades a summary by the share of the reference's facts that it keeps."""

import json
import os
from typing import TypedDict


class Evidence(TypedDict):
    """The keys that this grader reads. docs/probes.md has the others."""

    vars: dict[str, str]
    reference: str
    answer: str


class Result(TypedDict):
    score: float
    evidence: str


def grade(evidence: Evidence) -> Result:
    answer = evidence["answer"].casefold()
    words, limit = len(answer.split()), int(evidence["vars"]["limit"])
    if words > limit:
        # Otherwise a copy of the whole ticket would score best.
        return {"score": 0, "evidence": f"{words} words, and the limit is {limit}"}
    facts = [fact.strip() for fact in evidence["reference"].split(";")]
    lost = [fact for fact in facts if fact.casefold() not in answer]
    return {
        "score": (len(facts) - len(lost)) / len(facts),
        "evidence": "leaves out " + ", ".join(lost) if lost else "keeps every fact",
    }


if __name__ == "__main__":
    with open(os.environ["ASSAY_EVIDENCE"], encoding="utf-8") as file:
        print(json.dumps(grade(json.load(file))))
