"""The owner's word on what the checker found or changed."""

from dataclasses import replace

from crew.actions.action import Action, Call, Command, Listed, Result
from crew.actions.desk import Desk
from crew.actions.editing import HandEdit, offer_edit
from crew.actions.revising import Revise
from crew.editorial.draft import Draft
from crew.editorial.presentation import present
from crew.editorial.repair import put_back
from crew.text.language import plural
from integrations.errors import InputError
from memory.messages import Reply
from memory.records import Excerpt


class SettleFindings(HandEdit):
    """The owner vouches that flagged sentences are true as they stand. `findings` are their numbers."""

    name, slow = "settle_findings", False
    menu = "says that a flagged sentence is true as it stands"

    findings: Listed[int] = []
    every_one: bool = False

    def run(self, desk: Desk, call: Call) -> Result:
        piece, version = self.draft(desk, call)
        numbered = {number: finding for number, finding in enumerate(version.findings, 1) if finding.sentence}
        if not numbered:
            return [Reply(f"{piece.label} has no open finding. Reply **approve** to publish it.", piece=piece.id)]
        problems = [number for number, finding in numbered.items() if finding.severity == "problem"]
        unnamed = list(numbered) if self.every_one or len(numbered) == 1 else problems * (len(problems) == 1)
        chosen = self.findings or unnamed
        if not chosen or not set(chosen) <= set(numbered):
            raise InputError(f"Which one? Say “{min(numbered)} is right” with the finding's number, or “all correct”.")
        sentences = [numbered[number].sentence for number in chosen]
        first = desk.memory.pieces.next_excerpt_number(piece)
        desk.memory.pieces.save_excerpts(
            piece, [Excerpt("confirmed", text, number=n) for n, text in enumerate(sentences, first)]
        )
        listed = "".join(f"\n- {text}" for text in sentences)
        settled = f"Settled {plural(len(sentences), 'sentence')} on your word:\n{listed}"
        return [Reply(settled, piece=piece.id), present(desk.memory, piece)]


class PutBack(HandEdit):
    """Undo corrections that the checker made to a draft. `corrections` are their numbers; none means all."""

    name = "put_back"
    commands = (Command("putback", "undo a correction of the checker's, as in /putback 2", ("[{corrections}]",)),)
    menu = "wants back a sentence that the fact checker changed"

    corrections: Listed[int] = []

    def run(self, desk: Desk, call: Call) -> Result:
        piece, base = self.draft(desk, call)
        if call.agent and not base.repairs:
            # So it was not the checker that took it out.
            return Revise(piece=piece.id).run(desk, call)
        numbered = dict(enumerate(base.repairs, 1))
        if not numbered or not set(self.corrections) <= set(numbered):
            raise InputError(f"The checker has made {plural(len(numbered), 'correction')} in {piece.label}.")
        chosen = [numbered[number] for number in sorted(set(self.corrections) or numbered)]
        draft = Draft.of(base)
        for repair in chosen:
            draft = put_back(draft, repair, base.repairs)
        # To put a sentence back is not to vouch for it, so it brings its finding along.
        findings = [repair.finding for repair in chosen if repair.finding.kind != "style"]
        as_flagged = replace(base, title=draft.title, body=draft.body, findings=[*base.findings, *findings])
        version = desk.vetting.checked(piece, draft, desk.memory.pieces.excerpts(piece), "feedback", base=as_flagged)
        return offer_edit(version, piece, base, desk, call)


ACTIONS: list[type[Action]] = [SettleFindings, PutBack]
