"""A configured model judges a deposit's neighbours when its caller has not."""

from pydantic import BaseModel

from forge_tui.core.model.lifecycle import Judged
from forge_tui.core.model.views.deposit_views import NearView
from forge_tui.gates.deposit.gate import MEANINGS
from forge_tui.gates.deposit.proposal import Proposal
from forge_tui.language_model.model_client import LanguageModel

_BODY = 6000


class _Verdicts(BaseModel):
    judged: dict[str, Judged]


def judged_by(model: LanguageModel, proposal: Proposal, near: list[NearView]) -> Proposal:
    request = f"Say how the deposit relates to each item in `near`, by id, with one of: {MEANINGS}"
    deposit = {"summary": proposal.fields.get("summary"), "body": proposal.body[:_BODY]}
    said = model.ask(request, {"deposit": deposit, "near": near}, _Verdicts).judged
    judged = {entry["id"]: said[entry["id"]] for entry in near if entry["id"] in said}
    judgement = proposal.judgement.model_copy(update={"judged": judged})
    return proposal._replace(judgement=judgement, judge=f"model:{model.name}")
