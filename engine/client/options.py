"""What the client process is asked for. The window imports this, so it must stay light."""

import math
from dataclasses import dataclass

from engine.net.weather import FAIR, Weather


@dataclass(frozen=True)
class ClientOptions:
    name: str = "Mapper"
    is_local: bool = True
    """Its parent gives it packages and banks, so it fetches none."""
    headless: bool = False
    seconds: float = math.inf
    weather: Weather = FAIR
