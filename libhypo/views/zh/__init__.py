"""The Chinese catalogue, for the labels of every package. The English text is the key."""

from libhypo.views.zh.experiments import EXPERIMENTS
from libhypo.views.zh.pages import PAGES
from libhypo.views.zh.reviews import REVIEWS
from libhypo.views.zh.steps import STEPS

CHINESE = PAGES | STEPS | REVIEWS | EXPERIMENTS
