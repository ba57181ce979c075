"""The ways a command can stop short. `cli` turns each into its exit code."""


class TribunalError(Exception):
    """Its message is one line: what happened, to what, and what to do next."""

    exit_code = 2


class BadInput(TribunalError):
    """The brief, the config or the command line is wrong, and nothing was spent."""


class Incomplete(TribunalError):
    """A seat failed or a cap was reached. The run can be resumed."""

    exit_code = 3


class Waiting(TribunalError):
    """The run needs a person. It can be resumed."""

    exit_code = 4


class MalformedReply(Exception):
    """The answer cannot be used. The message tells the seat what was wrong."""
