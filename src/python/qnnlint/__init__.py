"""Says whether a Qualcomm QNN backend will accept a model, and if not, why.

report = qnnlint.check("model.onnx", "sm8650", dims={"batch_size": 1})
assert report.passed, report
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._api import Error, backend_path, capabilities, check
    from ._report import Capability, Finding, Report, Result, Support

__all__ = [
    "Capability",
    "Error",
    "Finding",
    "Report",
    "Result",
    "Support",
    "backend_path",
    "capabilities",
    "check",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        """The command starts through this package, and should not wait for the API's imports."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _api, _report

        return getattr(_api if hasattr(_api, name) else _report, name)

    def __dir__():
        return __all__
