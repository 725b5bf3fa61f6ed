"""The real notebooks, and the report that they make."""

import re
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import recursionlib as rl
from recursionlib.paper.grammars import three_way
from recursionlib.report import build_paper, cache, published
from recursionlib.report.build import PARAMETERS
from recursionlib.report.prose import number

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    """The whole build on a small corpus with an awkward name, with no setting at its default."""
    folder = tmp_path_factory.mktemp("a paper")
    adam = rl.load_corpus("adam").parsed_by("R-CFG")
    too_deep = set(adam) - set(adam.parsed_by(three_way(rl.load_grammar("R-CFG"), 1)[2]))
    corpus = folder / "<i>small & $odd$.tsv"
    adam.without(set(adam.sentences[150:]) - too_deep, "rare").save(corpus)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(cache.VARIABLE, str(folder / "cache"))
        build_paper(folder / "out", corpus=corpus, depth=1, p=0.3, grid=10, restarts=1, seed=5, effort=0.01)
    return folder / "out"


def test_the_notebooks_are_stored_bare_and_agree_on_their_parameters():
    declared = set()
    for path in NOTEBOOKS:
        cells = nbformat.read(path, as_version=4).cells
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells), path.name
        declared |= {cell.source for cell in cells if "parameters" in cell.metadata.get("tags", [])}
    (source,) = declared
    assert re.findall(r"(?m)^(\w+) =", source) == [*PARAMETERS, "out"]


def test_the_published_numbers_add_up():
    corpus, scores = published.corpus(), published.figure1()
    assert corpus["tokens"] + sum(corpus["removed"].values()) == corpus["utterances"]
    assert list(scores.log_prior + scores.log_likelihood) == list(scores.log_posterior)


def test_the_prose_follows_the_parameters(rebuilt):
    text = " ".join(re.sub("</?span.*?>", "", (rebuilt / "report.html").read_text(encoding="utf-8")).split())
    scores, claims = (pd.read_csv(rebuilt / f"{name}.csv") for name in ("figure1", "claims"))
    lead = scores.log_posterior[0] - scores.log_posterior[1]
    assert f"{scores.grammar[0]} is the most probable of the three grammars</strong>, {number(lead)} nats" in text
    assert f"{claims.holds.sum()} of the paper's 11 claims hold" in text
    for setting in ["Draft.", "here to 1 modifier.", "parameter 0.3,", "step 1/10.", "1 random restart (seed 5)"]:
        assert setting in text
    left_out = pd.read_csv(rebuilt / "figure1_full.csv").types[0] - scores.types[0]
    assert left_out > 0 and f"Figure 1 leaves out {left_out} type" in text
    assert "&lt;i&gt;small &amp; $odd$" in text and "<i>small" not in text
    assert str(rebuilt.parent) not in text


def test_the_checks_are_tabulated(rebuilt):
    claims = pd.read_csv(rebuilt / "claims.csv", index_col="claim")
    in_nats = claims[claims.unit == "nats"]
    assert (in_nats.low <= in_nats.high).all() and in_nats.win_share.between(0, 1).all()
    assert claims.low[1] == claims.margin[1] == claims.high[1]  # no resampling moves a prior
    shares = pd.read_csv(rebuilt / "recovery.csv").groupby(["truth", "size"]).share.sum()
    assert list(shares) == pytest.approx([1] * 6)


@pytest.mark.parametrize("column", ["flips_below_prior_factor", "flips_above_prior_factor"])
def test_at_its_flip_the_committed_claim_3_is_level(column):
    scores = pd.read_csv(ROOT / "figures/figure1.csv", index_col="grammar")
    factor = pd.read_csv(ROOT / "figures/claims.csv", index_col="claim")[column][3]
    scaled = factor * scores.log_prior + scores.log_likelihood
    assert min(scaled["B-CFG"] - scaled["N-CFG"], scaled["N-CFG"] - scaled["R-CFG"]) == pytest.approx(0, abs=0.2)


def test_the_grammar_files_are_the_grammars_that_were_scored(rebuilt):
    scores = pd.concat(pd.read_csv(rebuilt / f"figure{n}.csv") for n in (1, 2))
    assert len(scores) == len(list((rebuilt / "grammars").iterdir())) == 21
    for row in scores.itertuples():
        prior = rl.log_prior(rebuilt / "grammars" / f"{row.grammar}.cfg", rl.Prior(0.3, 10))
        assert prior == pytest.approx(row.log_prior, abs=1e-3)


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("which", ["committed", "rebuilt"])
def test_the_report_works_offline_at_any_width(browser, rebuilt, which, width, tmp_path):
    alone = Path(shutil.copy((ROOT / "figures" if which == "committed" else rebuilt) / "report.html", tmp_path))
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(alone.as_uri())

    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]
    assert complaints == []
    shapes = page.evaluate("[...document.images].map(image => image.naturalWidth / image.naturalHeight)")
    assert len(shapes) >= 2 and all(0 < shape < 2 if width == 360 else shape > 1 for shape in shapes)
    assert page.locator("math[display=block]").first.bounding_box()["height"] > 10
    assert page.locator(".trees svg").first.is_visible()
    assert not re.search(r"\\[a-z]+|\bnan\b|\*\*|[{}]|&#", page.inner_text("main"))

    code = page.locator(".code pre").first
    assert not code.is_visible()
    for summary in page.locator("summary").all():
        summary.click()
    assert code.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_readme_gives_the_committed_result():
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    behind = pd.read_csv(ROOT / "figures/figure1.csv", index_col="grammar").behind
    claims = pd.read_csv(ROOT / "figures/claims.csv")
    assert behind.idxmin() == "B-CFG"
    assert f"N-CFG by {behind['N-CFG']:.1f} nats and the recursive R-CFG by {behind['R-CFG']:.1f}." in readme
    assert f"{claims.holds.sum()} of the paper's {len(claims)} claims hold" in readme
