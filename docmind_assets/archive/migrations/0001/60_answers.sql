-- One row for each standing question that a run's config gave, as opposed to the settings.
CREATE TABLE run_questions (question VARCHAR NOT NULL);

-- One row for each standing question: its latest answer, and the state of the archive that it was drawn from.
CREATE TABLE query_answers (
    question VARCHAR NOT NULL,
    archive_state VARCHAR NOT NULL,
    answered_at TIMESTAMP NOT NULL,
    final_output VARCHAR NOT NULL,
    abstained BOOLEAN NOT NULL,
    answer VARCHAR NOT NULL
);
