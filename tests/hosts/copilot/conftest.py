from tests.doctor.patient import patient
from tests.hosts.copilot.captured import copilot

__all__ = ["copilot", "patient"]
