from hypothesis import given
from hypothesis import strategies as st

from docmind_assets.answering.ranking.sentences import LONGEST_SENTENCE, split_sentences
from docmind_assets.answering.ranking.topics import CueFinder, topics
from docmind_assets.answering.ranking.weights import numbered, read_weights
from resources.search_index import IndexedSection


def sentences_of(*texts):
    return split_sentences([IndexedSection("Terms", page, text) for page, text in enumerate(texts, 1)])


def test_a_list_stays_with_its_lead_in():
    found = sentences_of("The Tenant must not:\n(a) smoke;\n(b) keep pets.\nRent is due monthly.")
    assert [one.text for one in found] == ["The Tenant must not: (a) smoke; (b) keep pets.", "Rent is due monthly."]


def test_a_heading_that_runs_into_its_paragraph_is_no_sentence():
    (sentence,) = sentences_of("Late Fees. A fee of $5 applies.")
    assert (sentence.heading, sentence.text) == ("Terms Late Fees.", "A fee of $5 applies.")


def test_labels_with_no_value_are_told_from_statements():
    found = sentences_of("Payments Amount Deductions Amount\nFällig am\nTotal 12.00\nHolder: Ada Quill\nNo Pets.")
    assert [one.is_bare_label for one in found] == [True, True, False, False, False]


def test_a_sentence_cut_by_a_page_break_is_marked():
    assert [one.is_continued for one in sentences_of("The Client may cancel", "only in writing.")] == [True, False]


@given(st.lists(st.sampled_from(["pay", "Fee.", "a;", "(a)", "1.2", "\n", "so on " * 40]), max_size=30))
def test_sentences_are_verbatim_and_fit_into_an_answer(words):
    text = " ".join(words)
    for sentence in sentences_of(text):
        assert sentence.text in " ".join(text.split())
        assert 0 < sentence.word_count <= LONGEST_SENTENCE


def test_cues_match_word_starts_whole_words_and_compounds():
    cues = {topic.name: topic.cues for topic in topics()}
    finder = CueFinder(["No PETS, please.", "A petition.", "Die Mietkaution beträgt 900 €.", "A late-fee applies."])
    assert finder.count(cues["pets"]).tolist() == [1, 0, 0, 0]
    assert finder.count(cues["deposit"]).tolist() == [0, 0, 1, 0]
    assert finder.count(cues["penalty"]).tolist() == [0, 0, 0, 1]


def test_the_weights_were_trained_on_the_listed_topics():
    names = [topic.name for topic in topics()]
    assert list(numbered(read_weights("router")["topics"])) == names
    assert len(read_weights("clauses")["weights"]) == len(names)
