"""A small schema and dialogues for it."""


def _domain(name, *slots):
    return {"name": name, "slots": list(slots)}


AREA = {"name": "area", "type": "categorical", "values": ["north", "south", "east"]}
SCHEMA = {
    "domains": [
        _domain(
            "hotel",
            {"name": "name"},
            AREA,
            {"name": "price", "type": "categorical", "values": ["cheap", "moderate"]},
            {"name": "parking", "type": "boolean"},
            {"name": "people", "type": "number", "values": ["1", "2", "3"]},
            {"name": "stay", "type": "number", "values": ["1", "2", "3"]},
        ),
        _domain("taxi", {"name": "destination"}, {"name": "time", "type": "time"}),
    ],
    "intents": [
        {
            "name": "Hotel-Inform",
            "domain": "hotel",
            "slots": ["name", "area", "price", "parking", "people", "stay"],
            "informs": True,
        },
        {"name": "Hotel-Request", "domain": "hotel", "slots": ["area", "phone"]},
        {
            "name": "Taxi-Inform",
            "domain": "taxi",
            "slots": ["destination", "time"],
            "informs": True,
        },
        {"name": "Thank"},
    ],
}
LABELS = {"labels": ["city", "count", "place"]}
HOTELS = [
    {"name": "Alder House", "area": "north", "price": "cheap"},
    {"name": "Birch Lodge", "area": "north", "price": "moderate"},
    {"name": "Cedar Inn", "area": "south", "price": "cheap"},
]


def user(text, *frames, **labels):
    """A frame's ``words`` stand for its span, and for its value unless it has another."""
    return {"speaker": "user", "text": text, "frames": [_placed(text, f) for f in frames], **labels}


def system(text):
    return {"speaker": "system", "text": text, "frames": []}


def _placed(text, frame):
    frame = dict(frame)
    if words := frame.pop("words", None):
        start = text.index(words)
        return {"value": words, **frame, "start": start, "end": start + len(words)}
    return frame


def inform(slot, words, **rest):
    return {"intent": "Hotel-Inform", "slot": slot, "words": words, **rest}


def booking(name="booking"):
    """The taxi's destination copies the hotel's name."""
    area = {"hotel": {"area": "north"}}
    hotel = {"hotel": {"area": "north", "name": "Alder House"}}
    both = {**hotel, "taxi": {"destination": "Alder House"}}
    return {
        "id": name,
        "goal": {"text": "Stay somewhere cheap.", "state": {"hotel": {"price": "cheap"}}},
        "turns": [
            user(
                "A cheap hotel in the north.", inform("area", "north"), state=area, domain="hotel"
            ),
            system("Alder House or Birch Lodge?"),
            user(f"The first one for my {name}.", state=hotel, domain="hotel"),
            system("Booked."),
            user("And a taxi to the hotel.", {"intent": "Taxi-Inform"}, state=both, domain="taxi"),
        ],
    }
