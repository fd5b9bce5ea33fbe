"""Whether a tool result reports a failure."""

import json
import re

from pipeline.prepare.signals.phrases import one_of

# Only how a result begins: a manual or a search result may well mention errors further on.
_FAILURES = one_of(r"""
    [\w.]{0,60}(error|exception)( ?[:(\[>-]|$| [0-9]{3}| code:| executing| calling| while| occurred)
    traceback; fatal; failed; failure; unable to; could not; cannot; invalid; timed out; timeout
    an? (\w+ )?error; (permission|access) denied; unauthori[sz]ed; forbidden; internal server
    service unavailable; rate limit; http [45][0-9]{2}\b
    [45][0-9]{2} (bad|not|internal|service|gateway|unauth|forbidden|too)
    (\w+ ){1,3}(failed|timed out|not found|refused)\b(?! ?[:=] ?0)""")
_FAILED_TEXT = re.compile(rf"\W{{0,3}}{_FAILURES}", re.IGNORECASE)
_NONE_FAILED = re.compile(r"(?:no|0|zero) ", re.IGNORECASE)
_ERROR_KEYS = (
    "error",
    "errors",
    "is_error",
    "isError",
    "exception",
    "error_code",
    "errorCode",
    "error_message",
    "errorMessage",
)
_SUCCESS_KEYS = ("ok", "success", "succeeded")
_STATUS_KEYS = ("status", "status_code", "statusCode", "code")
_FAILED_STATUSES = ("error", "failed", "failure", "fail", "timeout")
_OTHER_KEY = re.compile('"(?:ok|succe|status|code)')


def reports_failure(result: str) -> bool:
    result = result.strip()
    if not result.startswith("{"):
        return bool(_FAILED_TEXT.match(result[:200])) and not _NONE_FAILED.match(result)
    lowered = result.lower()
    if "error" not in lowered and "exception" not in lowered and not _OTHER_KEY.search(result):
        return False
    try:
        fields = json.loads(result)
    except (ValueError, RecursionError):
        return result[1:].lstrip().startswith(('"error": "', "'error': '"))
    return (
        any(fields.get(key) not in (None, False, "", "none", [], {}) for key in _ERROR_KEYS)
        or any(fields.get(key) is False for key in _SUCCESS_KEYS)
        or any(_is_failed_status(fields.get(key)) for key in _STATUS_KEYS)
    )


def _is_failed_status(status: object) -> bool:
    if isinstance(status, str):
        return status.lower() in _FAILED_STATUSES
    return isinstance(status, int) and 400 <= status <= 599
