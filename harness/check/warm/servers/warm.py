"""Runs a Python program once for each request, in a fork. check/warm/warm.h has the protocol."""
import atexit
import gc
import os
import sys

# Forks share the seed of their string hashes. After so many, a new interpreter draws another, so
# that a fault which depends on the order of a set can show. A start costs about ten runs.
RUNS = 400

# Importing these changes nothing that a program can see. `random` reseeds itself in a fork.
HARMLESS = {"array", "bisect", "collections", "copy", "dataclasses", "decimal", "fractions",
            "functools", "heapq", "io", "itertools", "math", "operator", "random", "re", "string",
            "threading", "typing"}

folder, script = sys.argv[1:]
sys.path[0] = os.path.dirname(script)
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec")
if not HARMLESS & {name.partition(".")[0] for name in os.listdir(sys.path[0])}:
    for name in HARMLESS.intersection(code.co_names):
        __import__(name)
requests = open(folder + "/requests", "rb")
replies = os.open(folder + "/replies", os.O_WRONLY)
main = type(sys)("__main__")
main.__file__ = script
server = sys.modules["__main__"]
sys.modules["__main__"] = main


def flush() -> None:
    for stream in sys.stdout, sys.__stdout__:
        if stream and not stream.closed:
            stream.flush()


def run() -> int:
    """Ends as the interpreter would, less the freeing of memory, which is most of its time."""
    status = 0
    try:
        exec(code, vars(main))
    except SystemExit as ending:
        status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    vars(main).clear()  # which closes the files that it left open
    flush()
    return status & 0xFF


gc.freeze()
for runs_left in reversed(range(RUNS)):
    sys.argv = [script, *os.fsdecode(requests.readline()).split("\t")[:-1]]
    child = os.fork()
    if child == 0:
        try:
            os._exit(run())
        finally:
            os._exit(1)
    _, wait_status, usage = os.wait4(child, 0)
    microseconds = int(1e6 * (usage.ru_utime + usage.ru_stime))
    os.write(replies, b"%d %d %d %d\n" % (wait_status, microseconds, usage.ru_maxrss << 10,
                                          runs_left > 0))
