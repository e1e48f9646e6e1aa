"""What a project's labels may say: its domains, slots and intents."""

from dialoom.schema.model import Domain, Intent, Schema, Slot, SlotType

__all__ = ["Domain", "Intent", "Schema", "Slot", "SlotType"]
