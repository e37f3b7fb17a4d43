from docmind_assets.extraction.routing.route import type_chances
from training.train_routing import FEATURES, fit, generated_examples, prior_weights


def test_fitting_makes_the_true_types_likelier_than_the_prior_does():
    examples = list(generated_examples(60))
    prior = dict(zip(FEATURES, prior_weights().tolist(), strict=True))

    def likelihood(weights):
        return sum(type_chances(example.seen.features, weights)[example.document_type] for example in examples)

    assert likelihood(fit(examples)) > likelihood(prior)
