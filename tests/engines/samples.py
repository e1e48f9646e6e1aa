from itertools import cycle

from msgspec.structs import replace

from dialoom import Dialogue, Frame, Turn
from dialoom.engines import create_engine
from dialoom.kb import KnowledgeBase
from dialoom.schema import Schema


def talk(*texts):
    speakers = cycle(["user", "system"])
    return Dialogue(turns=[Turn(next(speakers), text) for text in texts])


def utterance(text, intent=None, **slots):
    frames = [
        Frame(intent, slot, value, text.index(value), text.index(value) + len(value))
        for slot, value in slots.items()
    ]
    return Dialogue(turns=[Turn("user", text, frames or ([Frame(intent)] if intent else []))])


def without_goals(dialogues):
    return [replace(one, goal=None) for one in dialogues]


def edited(dialogues, **labels):
    return [one.with_turns([replace(turn, **labels) for turn in one.turns]) for one in dialogues]


def trained(dialogues, schema=None, kb=None, name="fast"):
    engine = create_engine(name, schema or Schema(), kb or KnowledgeBase())
    engine.train(dialogues)
    return engine


def first_turn(engine, *texts):
    return engine.predict([talk(*texts)])[0].turns[0]


def items(turn):
    return {(frame.intent, frame.slot, frame.value) for frame in turn.frames}
