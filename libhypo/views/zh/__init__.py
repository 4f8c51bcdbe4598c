"""The Chinese catalogue, for the labels of every package. The English text is the key."""

from libhypo.views.zh.experiments import EXPERIMENTS
from libhypo.views.zh.pages import PAGES
from libhypo.views.zh.reports import REPORTS
from libhypo.views.zh.reviews import REVIEWS
from libhypo.views.zh.steps import STEPS
from libhypo.views.zh.traces import TRACES
from libhypo.views.zh.units import UNITS

CHINESE = PAGES | REPORTS | UNITS | TRACES | STEPS | REVIEWS | EXPERIMENTS
