"""What to do next."""

from autograder.base.results import FunctionResult, SubmissionResult


def focus(result: SubmissionResult) -> FunctionResult | None:
    """The function to work on. What is begun comes first, and what is blocked has to wait."""
    order = ("failed", "not_attempted", "blocked")
    left = [function for function in result.functions if function.status != "passed"]
    return min(left, key=lambda function: order.index(function.status), default=None)


def begun(result: SubmissionResult) -> bool:
    """Until then, the learner has not chosen between the script and the notebook."""
    return any(function.status != "not_attempted" for function in result.functions)


def next_step(result: SubmissionResult, question_unanswered: bool) -> str:
    if result.status != "graded":
        return "Next: put that right, and save."
    if function := focus(result):
        verb = "write" if function.status == "not_attempted" else "fix"
        where = f" ({function.place})" if function.place and begun(result) else ""
        return f"Next: {verb} `{function.name}`{where}."
    if question_unanswered:
        return "Every function passes. Next: answer the written question."
    return "Every function passes. Well done."
