"""One question on its way through the workflow: what each step does, and what it leaves for the next."""

from docmind_assets.answering import assisted
from docmind_assets.answering.decompose import decompose
from docmind_assets.answering.generate import generate
from docmind_assets.answering.indexing import is_fit_to_read, open_index, read_index
from docmind_assets.answering.judge.claims import Judge
from docmind_assets.answering.judge.response import judge_statement
from docmind_assets.answering.records.answer import RecordAnswer, answer_from_records, words_of_names
from docmind_assets.answering.records.check import check_against_records
from docmind_assets.answering.retrieve import retrieve
from docmind_assets.archive.archive import Archive
from docmind_assets.archive.records import get_record
from docmind_assets.archive.selection import Selection
from docmind_assets.archive.tally import tally
from docmind_assets.errors import InvalidValueError, NotFoundError
from docmind_assets.model.answers import (
    EMPTY_ARCHIVE,
    EMPTY_QUESTION,
    REFUSAL,
    Answer,
    Citation,
    Decomposition,
    JudgedClaim,
    JudgeVerdict,
    RetrievedSection,
    Statement,
)
from resources.llm.service import LlmService
from resources.search_index import IndexReader

LONGEST_QUESTION = 2000  # characters
SOME_CONTRACTS = "This quotes {quoted} of {count} contracts. To ask each one, add `--each --type contract`."


class Inquiry:
    """A question is answered from records if it asks for a sum, a count or a field, and else from passages."""

    _index: IndexReader  # from `decompose` on, so that a retry searches the same documents

    def __init__(self, archive: Archive, llm: LlmService | None, query: str, document_id: str | None) -> None:
        if len(query) > LONGEST_QUESTION:
            raise InvalidValueError(f"The question is longer than {LONGEST_QUESTION} characters. Shorten it.")
        self._archive, self._llm, self._query, self._document_id = archive, llm, query, document_id
        self._decomposition = Decomposition(intent="general")
        self._obstacle: str | None = None  # why the question cannot be put at all
        self._from_records: RecordAnswer | None = None
        self._sections: list[RetrievedSection] = []
        self._statements: list[Statement] = []
        self._is_by_model = False
        self._rejected: list[str] = []
        self.verdict: JudgeVerdict | None = None

    def decompose(self) -> Decomposition:
        among = None if self._document_id is None else [self._document_id]
        with self._archive.reading():  # opened once, since that takes longer than both queries
            is_index_current = is_fit_to_read(self._archive)
            from_records = answer_from_records(self._query, self._archive, among=among)
            names = frozenset() if from_records or among else words_of_names(self._query, self._archive)
        self._index = read_index(self._archive) if is_index_current else open_index(self._archive)
        self._obstacle = self._find_obstacle()
        if self._obstacle:
            return self._decomposition
        self._from_records = from_records
        if self._from_records:
            self._decomposition = self._from_records.decomposition
        else:
            self._decomposition = decompose(
                self._query, models_folder=self._archive.settings.models_folder, known_names=names
            )
        return self._decomposition

    def _find_obstacle(self) -> str | None:
        if not any(map(str.isalnum, self._query)):
            return EMPTY_QUESTION
        if self._document_id and self._index.document(self._document_id) is None:
            record = get_record(self._archive, self._document_id)
            if record.superseded_by:
                raise NotFoundError(f"{record.file_name} has a newer version. Ask {record.superseded_by[:12]}.")
            raise NotFoundError(f"{record.file_name} could not be read, so it cannot be asked: {record.error}")
        return None if self._index.document_count() else EMPTY_ARCHIVE

    def retrieve(self, attempt: int) -> list[RetrievedSection]:
        if not (self._obstacle or self._from_records):
            self._sections = retrieve(
                self._archive, self._index, self._decomposition, document_id=self._document_id, attempt=attempt
            )
        return self._sections

    def generate(self) -> str:
        if self._from_records:
            return self._from_records.text
        name_documents = self._document_id is None
        written = None
        if self._llm and self._sections:
            written = assisted.write_answer(
                self._llm, self._query, self._sections, name_documents=name_documents, rejected=self._rejected
            )
        self._is_by_model = written is not None
        if written:
            # A model that only repeats itself is judged again, and so uses up its retries.
            self._statements = [one for one in written if one.claim not in self._rejected] or written
        else:
            self._statements = generate(self._sections, name_documents=name_documents, rejected=self._rejected)
        return _joined(self._statements)

    def judge(self) -> JudgeVerdict:
        if self._from_records:
            self.verdict = JudgeVerdict.of(check_against_records(self._from_records, self._archive))
        else:
            self.verdict = JudgeVerdict.of(self._judge_statements())
            self._rejected += [claim.text for claim in self.verdict.claims if claim.verdict != "supported"]
        return self.verdict

    def _judge_statements(self) -> list[JudgedClaim]:
        judge = Judge(self._archive.settings)
        claims = [judge_statement(judge, statement, self._sections) for statement in self._statements]
        if self._llm and self._is_by_model:
            return assisted.second_opinion(self._llm, self._statements, claims, self._sections)
        return claims

    def is_worth_retrying(self) -> bool:
        """Finding nothing is no reason to: a wider search would only find something less fitting."""
        return bool(self._statements) and not (self.verdict and self.verdict.should_return)

    def conclude(self) -> Answer:
        if self._from_records and self._from_records.abstained:
            return Answer(query=self._query, final_output=self._from_records.text, abstained=True)
        if not (self.verdict and self.verdict.should_return):
            return Answer(query=self._query, final_output=self._obstacle or REFUSAL, abstained=True)
        if found := self._from_records:
            return Answer(
                query=self._query,
                final_output=found.text,
                abstained=False,
                citations=found.citations,
                totals=found.totals,
                count=found.count,
            )
        judged = zip(self._statements, self.verdict.claims, strict=True)
        kept = [statement for statement, claim in judged if claim.verdict == "supported"]
        citations = [citation for statement in kept for citation in statement.citations]
        text = "\n".join([_joined(kept), *self._unquoted_contracts(citations)])
        return Answer(query=self._query, final_output=text, abstained=False, citations=citations)

    def _unquoted_contracts(self, citations: list[Citation]) -> list[str]:
        """Or the fees of two contracts would pass for those of all."""
        if self._document_id or not self._decomposition.constraints.get("is_survey"):
            return []
        count = tally(self._archive, Selection(types=("contract",)), None, None, 1).count
        quoted = len({citation.document_id for citation in citations})
        return [SOME_CONTRACTS.format(quoted=quoted, count=count)] if quoted < count else []


def _joined(statements: list[Statement]) -> str:
    return "\n".join(statement.text for statement in statements)
