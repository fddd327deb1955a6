import signal

from hypothesis import HealthCheck, settings

# Seeded, and with no deadline: a slow machine must not fail a test.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A script that starts the tests in the background has them ignore Ctrl-C, and so would every
# command that they start. A handler, unlike being ignored, is not inherited.
signal.signal(signal.SIGINT, signal.default_int_handler)
