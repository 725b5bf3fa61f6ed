"""The figure of what a grammar overgenerates."""

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from recursionlib.plots.predictions import predictions


@pytest.mark.parametrize("highest", [0.004, 0.18, 1])
def test_each_percentage_is_the_value_of_its_tick(highest):
    shares = {"observed": [highest, highest / 2], "predicted": [highest / 2, highest]}
    figure = predictions(
        pd.DataFrame({"length": [1, 2], **shares}), pd.DataFrame({"depth": [0, 1], **shares})
    )
    for axes in figure.axes:
        labelled = [
            float(label.get_text().removesuffix("%")) / 100 for label in axes.get_yticklabels()
        ]
        assert labelled == pytest.approx(axes.get_yticks())
    plt.close(figure)
