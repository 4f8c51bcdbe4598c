"""The Chinese of finished messages: errors, hints, notes and stored reasons. views/templates.py gives the notation."""

from libhypo.views.templates import Translator
from libhypo.views.zh import CHINESE
from libhypo.views.zh.messages.capabilities import CAPABILITIES
from libhypo.views.zh.messages.commands import COMMANDS
from libhypo.views.zh.messages.evidence import EVIDENCE
from libhypo.views.zh.messages.experiments import EXPERIMENTS
from libhypo.views.zh.messages.joints import JOINTS, WORDS
from libhypo.views.zh.messages.loop import LOOP
from libhypo.views.zh.messages.storage import STORAGE
from libhypo.views.zh.messages.trails import TRAILS

AREAS = (COMMANDS, LOOP, EVIDENCE, EXPERIMENTS, CAPABILITIES, STORAGE, TRAILS)

translate = Translator([*(pair for area in AREAS for pair in area.items()), *JOINTS], WORDS | CHINESE, "、")
