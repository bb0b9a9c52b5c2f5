import itertools
import xml.etree.ElementTree as ET

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pdbench.errors import InputError
from pdbench.report import Leaderboard
from pdbench.report.plots import KINDS
from pdbench.report.plots.canvas import styled
from pdbench.runtime.messages import NOTICE
from tests.report.records import LONG, MARKUP, cohort, entry, predicting, table


def texts(figure):
    """The text of the figure as it is drawn."""
    return ["".join(node.itertext()) for node in ET.fromstring(figure.render("svg")).findall(".//{*}text")]


def drawn(figure):
    """The points of each line but the guides, which have only two ends."""
    return [line.get_xydata() for line in figure.axes[0].lines if line.get_zorder() > 1]


@pytest.fixture(scope="module")
def many():
    data = cohort()
    entries = [
        entry(data, f"{sampler}model{n}", n / 40, repeats=1) for n in range(100) for sampler in ("", "ros+")
    ]
    return Leaderboard([table(data, [*entries, entry(data, "majority", repeats=1)])])


def test_the_interval_plot_draws_the_tables_figures(board):
    axes = board.plot().axes[0]
    names = [text.get_text().replace("\n", "") for text in axes.get_yticklabels()]
    spans = {
        names[int(row)]: [low, high]
        for lines in axes.collections
        for (low, row), (high, _) in lines.get_segments()
    }
    ranked = board.table.query("status == 'ok'").set_index("entry")
    assert names == list(ranked.index)
    assert spans == ranked[["auc_low", "auc_high"]].T.to_dict("list")


def test_the_area_under_a_drawn_roc_curve_is_the_tables_auc(board):
    points = drawn(board.plot("roc", entries=["knn"]))[0]
    assert np.trapezoid(points[:, 1], points[:, 0]) == pytest.approx(
        board.table.set_index("entry").at["knn", "auc"]
    )


def test_a_confusion_matrix_has_the_classes_in_rows():
    data = cohort()
    axes = Leaderboard([table(data, [entry(data, "svm", threshold=0.0)])]).plot("confusion").axes[0]
    assert {text.get_position(): text.get_text() for text in axes.texts} == {
        (0, 0): "0\n0%", (1, 0): "16\n100%", (0, 1): "0\n0%", (1, 1): "24\n100%",
    }  # fmt: skip


def test_the_sampler_grid_pairs_entries_that_differ_only_there(board):
    axes, auc = board.plot("samplers").axes[0], board.table.set_index("entry")["auc"]
    assert [text.get_text() for text in axes.get_xticklabels()] == ["none", "smote"]
    assert [text.get_text() for text in axes.texts] == [
        f"{auc[name]:.2f}" for name in ("minmax+svm", "minmax+smote+svm")
    ]


def test_the_sampler_grid_never_pairs_different_thresholds():
    data = cohort()
    balanced = entry(data, "smote+svm").model_copy(update={"name": "smote+svm@balanced"})
    with pytest.raises(InputError, match="differ only in their sampler"):
        Leaderboard([table(data, [entry(data, "svm"), balanced])]).plot("samplers")


def test_shares_of_features_are_joined_by_a_line(board):
    (points,) = drawn(board.plot("features"))
    assert list(points[:, 0]) == [0.25, 0.5]
    assert points[0, 1] == board.table.set_index("entry").at[LONG, "auc"]


def test_selection_counts_the_folds_that_kept_each_feature():
    data = cohort()
    selective = entry(data, "mrmr(k=0.1)+svm", selected=[7])
    selective.folds["0-0"].selected = [2]
    axes = (
        Leaderboard([table(data, [selective, entry(data, "mrmr(k=0.5)+svm", 9)])]).plot("selection").axes[0]
    )
    bars = {
        name.get_text(): bar.get_width()
        for name, bar in zip(axes.get_yticklabels(), axes.patches, strict=True)
    }
    assert bars == {"feature 7": 9, "feature 2": 1}


def test_the_audit_chart_labels_the_leaky_protocols(board):
    figure = board.plot("audit")
    assert list(drawn(figure)[0][:, 1]) == pytest.approx([0.9974, 0.96, 0.92, 0.82, 0.76])
    baselines = [segment[0, 0] for segment in figure.axes[0].collections[-1].get_segments() if len(segment)]
    assert list(np.ceil(baselines)) == [2, 3, 4]  # none where resampling balances the test rows
    assert {"Leaky protocols", "ros+forest", "majority", NOTICE} <= set(texts(figure))


def test_200_entries_keep_a_readable_size_and_the_baseline(many):
    for kind in ("intervals", "samplers", "roc", "time"):
        assert many.plot(kind).get_figheight() < 9
    assert {"majority", "21 of 201 entries"} <= set(texts(many.plot()))
    assert sum(map(len, drawn(many.plot("ranks")))) == 200


@pytest.mark.parametrize("kind", ["intervals", "roc", "selection", "mistakes", "audit"])
def test_names_are_drawn_as_text(hostile, kind):
    shown = "".join(texts(hostile.plot(kind))).replace(" ", "")
    assert shown.count(MARKUP.replace(" ", "").replace("\x1b", r"\x1b")) >= 1
    assert ("_lstm" in shown) == (kind in ("intervals", "roc"))  # matplotlib hides such names by default


def test_the_users_settings_neither_matter_nor_change(board):
    plain = board.plot().render("svg")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert board.plot().render("svg") == plain
        assert matplotlib.rcParams["font.size"] == 30


def test_a_table_is_chosen_by_its_dataset():
    board = Leaderboard(
        [table(data, [entry(data, f"of_{data.name}")]) for data in (cohort("a"), cohort("b"))]
    )
    assert "of_b" in texts(board.plot(table="b"))
    with pytest.raises(InputError, match="different tables"):
        board.plot(entries=["of_a", "of_b"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"kind": "rock"}, "Did you mean 'roc'"),
        ({"table": "cohrt"}, "Did you mean 'cohort'"),
        ({"entries": ["knnn"]}, "Did you mean 'knn'"),
        ({"kind": "training", "entries": ["knn"]}, "it needs an entry that records its loss"),
    ],
)
def test_a_plot_that_cannot_be_drawn_says_why(board, arguments, words):
    with pytest.raises(InputError, match=words):
        board.plot(**arguments)


def test_every_kind_is_documented():
    assert all(kind in Leaderboard.plot.__doc__ for kind in KINDS)


@pytest.mark.parametrize(
    "classes",
    [
        ["HEALTHY", "UNKNOWN"],
        ["Healthy age-matched control", "Parkinson's disease, off medication"],
        [
            "Parkinson's disease, off medication",
            "Parkinson's disease, on medication",
            "MULTIPLE SYSTEM ATROPHY",
        ],
        [f"Hoehn and Yahr stage {stage}" for stage in range(6)],
    ],
)
def test_long_class_names_stay_apart_in_a_confusion_matrix(classes):
    target = "binary" if len(classes) == 2 else "multiclass"
    data = cohort(each=1, target=target, classes=classes, labels=[row % len(classes) for row in range(40)])
    figure = Leaderboard([table(data, [predicting(data, name) for name in "abcd"])]).plot("confusion")
    with styled():
        FigureCanvasAgg(figure).draw()
    texts = [
        text
        for axes in figure.axes
        for text in (*axes.get_xticklabels(), *axes.get_yticklabels(), *axes.texts)
    ]
    boxes = [text.get_window_extent() for text in texts]
    assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes, 2))
    assert len({text.get_text() for text in figure.axes[0].get_yticklabels()}) == len(classes)
