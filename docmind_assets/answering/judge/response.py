"""Judges the statements of a response against the sections that they were drawn from."""

from collections.abc import Sequence

from docmind_assets.answering.judge.claims import Judge
from docmind_assets.answering.judge.passages import Passage
from docmind_assets.model.answers import JudgedClaim, RetrievedSection, Statement


def judge_statement(judge: Judge, statement: Statement, sections: Sequence[RetrievedSection]) -> JudgedClaim:
    """Only the pages that it cites count: a true statement with a wrong reference misleads too."""
    cited = {(citation.document_id, citation.page) for citation in statement.citations}
    passages = [
        Passage(section.content, section.document, section.page_num)
        for section in sections
        if (section.document_id, section.page_num) in cited
    ]
    claim = " ".join(statement.claim.split())
    if any(claim == " ".join(citation.quote.split()) for citation in statement.citations):
        for text, document, page in passages:
            if claim in " ".join(text.split()):
                return JudgedClaim(text=claim, verdict="supported", quote=claim, document=document, page=page)
    return judge.check(statement.claim, passages)
