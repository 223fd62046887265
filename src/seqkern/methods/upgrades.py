"""The headers of models in earlier formats, brought to the present one so that they predict as they did."""

from dataclasses import asdict
from typing import Any

from seqkern.features.profile import Profile


def upgrade_from_1(header: dict[str, Any]) -> None:
    """Format 1 cut no silence and kept no profile. It names no release of the stemmer, so none is required."""
    views = [view["about"] for view in header.get("views", [])]
    for about in (header["about"], *views):
        about["trim"] = False
    fitted = header["fitted"].get("feature_map_", header)["fitted"]
    strings = fitted.get("alphabet_") or fitted.get("support_items_")
    case = "lower" if isinstance(strings, str | list) and "".join(strings).islower() else "upper"
    parts = [Profile(case=case if about["kind"] == "biosequence" else "") for about in views or [header["about"]]]
    fitted["profile_"] = {"profile": asdict(Profile(parts=parts) if len(parts) > 1 else parts[0])}
