import random

from shared.topic.classifier import Classifier, features, train
from tests.support.site import filler


def pages(words, count, seed=0):
    return [
        features(f"https://s.example/{n}", "", f"{words} {filler((seed + n) * 7, 30)}") for n in range(count)
    ]


def test_it_learns_from_few_and_lopsided_decisions():
    trained = train(pages("professor advisor thesis", 5), pages("homework exam lecture", 60, 100))
    model = Classifier(trained.weights)
    assert trained.agreement > 0.9
    assert model.chance("https://s.example/a", "", f"Thesis advisor, professor. {filler('x', 30)}") > 0.7
    assert model.chance("https://s.example/a", "", f"Lecture, homework, exam. {filler('x', 30)}") < 0.3
    assert 0 < model.chance("", "", "") < 1


def test_too_few_decisions_or_arbitrary_ones_teach_nothing():
    assert train(pages("professor", 4), pages("homework", 50, 100)) is None
    assert train(pages("same", 1) * 6, pages("same", 1) * 6) is None
    alike = pages("professor", 60)
    shuffles = [random.Random(seed).sample(alike, 60) for seed in range(20)]
    assert sum(train(each[:30], each[30:]) is not None for each in shuffles) <= 3
