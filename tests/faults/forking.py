"""Runs a function in a process of its own, which may be killed or given limits."""

import multiprocessing

HUNG_AFTER_SECONDS = 600

# Forked from a process that has done its imports, since they cost more than a small run.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.faults.warm"])


class Forked:
    def __init__(self, function, *arguments):
        self._answer, sender = _CONTEXT.Pipe(duplex=False)
        self._process = _CONTEXT.Process(target=_answer, args=(sender, function, arguments))
        self._process.start()
        sender.close()

    def result(self):
        """None if it was killed."""
        if not self._answer.poll(HUNG_AFTER_SECONDS):
            self._process.kill()
            raise TimeoutError("It hangs.")
        try:
            return self._answer.recv()
        except EOFError:
            self._process.join()
            assert self._process.exitcode == -9, "It crashed: see its traceback."
            return None
        finally:
            self._process.join()


def _answer(sender, function, arguments):
    sender.send(function(*arguments))
