"""Single records, for tests that spell out their own exports."""

from itertools import count

_numbers = count()


def asks(text):
    return {"role": "user", "content": text}


def says(text):
    return {"role": "assistant", "content": text}


def told(text):
    return {"role": "system", "content": text}


ASKED = asks("Is it ready?")


def moment(second):
    return f"2026-05-04T10:{second // 60:02}:{second % 60:02}Z"


def trace(input_, output, second=0, **fields):
    """A Langfuse trace. Each minute has its own, which holds that minute's observations."""
    own = {"id": f"t{second // 60}", "timestamp": moment(second), "bookmarked": False}
    return own | {"sessionId": "s", "input": input_, "output": output} | fields


def generation(input_, output, second=0, **fields):
    return {
        **{"id": f"o{next(_numbers)}", "traceId": f"t{second // 60}", "type": "GENERATION"},
        **{"startTime": moment(second), "endTime": moment(second + 1), "sessionId": "s"},
        **{"input": input_, "output": output, "parentObservationId": "root", **fields},
    }


def logged(messages, reply, second=0, **fields):
    response = {"choices": [{"message": says(reply)}], "id": f"r{next(_numbers)}"}
    own = {"timestamp": moment(second), "request": {"messages": messages}, "response": response}
    return own | fields
