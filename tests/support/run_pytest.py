"""Run pytest for Meson, which shows a skip when the test packages are not installed."""

import sys

MESON_SKIP = 77

try:
    import pytest
except ImportError:
    print("skipped: install tests/requirements.txt, or use scripts/test")
    sys.exit(MESON_SKIP)

sys.exit(pytest.main(["-q", "-rs", *sys.argv[1:]]))
