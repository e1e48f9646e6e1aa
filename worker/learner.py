"""Training in a child process, so that its memory returns and a cancel is immediate."""

import multiprocessing
import signal
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from dialoom import Dialogue, DialoomError
from dialoom.engines import Progress, create_engine, save_model
from dialoom.kb import KnowledgeBase, Row
from dialoom.metrics import score
from dialoom.schema import Schema

Scores = dict[str, Any] | None
_FORKING = "forkserver" in multiprocessing.get_all_start_methods()


def learn(
    progress: Progress,
    schema: Schema,
    tables: dict[str, list[Row]],
    training: list[Dialogue],
    held_out: list[Dialogue],
    folder: Path,
) -> Scores:
    engine = create_engine("auto", schema, KnowledgeBase(tables))
    engine.train(training, progress=progress)
    save_model(engine, folder)
    if not held_out:
        return None
    progress(1, "Scoring on the dev split")
    return score(held_out, engine.predict(held_out)).as_dict()


def _child(pipe: Connection, *lesson: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    try:
        pipe.send(("done", learn(lambda *report: pipe.send(("progress", report)), *lesson)))
    except DialoomError as error:
        pipe.send(("failed", str(error)))
    except BrokenPipeError:
        pass  # The worker has died, and the job will be run again.


def learn_in_child(progress: Progress, *lesson: Any) -> Scores:
    """Takes the arguments of ``learn``."""
    context: Any = multiprocessing.get_context("forkserver" if _FORKING else "spawn")
    # The fork server imports the slow libraries once, for all the children.
    context.set_forkserver_preload([__name__, "dialoom.engines.fast.training"])
    receiving, sending = context.Pipe(duplex=False)
    child = context.Process(target=_child, args=(sending, *lesson), daemon=True)
    child.start()
    sending.close()
    latest = (0.0, "Starting")
    try:
        while True:
            progress(*latest)
            if receiving.poll(0.5):
                kind, content = receiving.recv()
                if kind == "done":
                    return dict(content) if content else None
                if kind == "failed":
                    raise DialoomError(content)
                latest = content
    except EOFError:
        raise DialoomError(
            "Training died: see the server's log. It may be short of memory."
        ) from None
    finally:
        child.kill()
        child.join()
        receiving.close()
