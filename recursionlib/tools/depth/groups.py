"""The share of nested sentences in each group, and the difference between two groups."""

import warnings
from math import nan

import pandas as pd

from recursionlib.plumbing.errors import InputError, InputWarning, did_you_mean
from recursionlib.plumbing.prose import first_few
from recursionlib.tools.depth import jackknife

BUILT_IN = ("treebank", "file", "speaker", "role", "generation", "child", "age")
UNKNOWN = "unknown"
NESTED_DEPTH = 2
BAND_MONTHS = 6
_MOST_LISTED = 20
_CONTRASTS = {"generation": 1, "age": -1}  # how much a key is preferred as the one to compare by


class Grouping:
    """A table of sentences, divided into groups by the values of the columns in `by`.

    `labels` names each sentence's group, and `table` has a row for each group.
    """

    def __init__(self, sentences: pd.DataFrame, by: tuple[str, ...]) -> None:
        values = pd.DataFrame({key: _values(sentences, key) for key in by})
        grouped = values.groupby(list(values), observed=True)
        group = grouped.ngroup().to_numpy()
        keys = grouped.size().index.to_frame(index=False).astype(str)
        self._keys = keys
        self._names = [", ".join(parts) for parts in keys.to_numpy()]
        self.labels = pd.Series(self._names).to_numpy()[group]

        marked = jackknife.assign_units(sentences, group)
        marked["nested"] = sentences["depth"] >= NESTED_DEPTH
        counts = marked.groupby(["group", "unit"])["nested"].agg(["sum", "size"])
        by_group = counts.reset_index("unit").groupby("group")
        self._units = [jackknife.Units(*own.to_numpy().T) for _, own in by_group]

        self.table = pd.DataFrame(list(map(_summary, self._names, self._units)))
        self.table["unit"] = marked.groupby(["group", "kind"]).size().unstack().idxmax(axis=1)
        if len(by) > 1:
            clashes = {column: f"by_{column}" for column in self.table}
            self.table = self.table.join(keys.rename(columns=clashes))
        if "age" in by:
            self.table["months"] = _band_starts(sentences).groupby(group).first()

    def difference(self, first: object, second: object) -> "pd.Series[float]":
        """The first group's share of nested sentences less the second's, with its 95% interval."""
        one = self._find(first)
        other = self._find(second)
        if one is other:
            raise InputError(f"both groups are {first!r}. Name two different groups")
        difference = pd.Series(_difference(one, other))
        if difference.hasnans:
            message = f"there is no interval, as a group has under {jackknife.FEWEST_UNITS} units"
            warnings.warn(message, InputWarning, stacklevel=3)
        return difference

    def differences(self) -> pd.DataFrame | None:
        """If a key has two values, the difference between them wherever the other keys agree."""
        known = self._keys[self._keys.ne(UNKNOWN).all(axis="columns")]
        paired = known.columns[known.nunique() == 2]
        if paired.empty:
            return None
        key = max(paired, key=lambda name: _CONTRASTS.get(name, 0))  # of equals, the first
        rows = []
        alike = known.assign(**{key: ""}).groupby(list(known), sort=False)
        for _, pair in alike:
            if len(pair) == 2:
                first, second = pair.index
                names = {"first": self._names[first], "second": self._names[second]}
                rows.append(names | _difference(self._units[first], self._units[second]))
        return pd.DataFrame(rows) if rows else None

    def _find(self, name: object) -> jackknife.Units:
        label = ", ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        if self._names.count(label) != 1:
            raise InputError(
                f"{label!r} does not name one group.{did_you_mean(label, self._names)} "
                f"The groups are {first_few(self._names, _MOST_LISTED, repr)}"
            )
        return self._units[self._names.index(label)]


def _values(sentences: pd.DataFrame, key: str) -> pd.Categorical:
    """Each sentence's value for a key, as text. The categories are in the order of the table."""
    if key == "age":
        starts = _band_starts(sentences)
        ordered = sorted(starts.dropna().unique())
        bands = {start: f"{start:.0f} to {start + BAND_MONTHS:.0f}" for start in ordered}
        text = starts.map(bands)
        known = list(bands.values())
    else:
        text = _file_names(sentences) if key == "file" else sentences[key].astype(str)
        known = [value for value in text.unique() if value not in ("", UNKNOWN)]
    if key == "generation":
        known.sort(reverse=True)  # child, then adult, whoever speaks first
    if not known:
        raise InputError(
            f"cannot group by {key!r}, which these files give for no sentence. CHAT names speakers "
            "and children in @Participants, and gives ages in @ID; CoNLL-U needs comments such as "
            "'# speaker_role = Mother' and '# speaker_age = 30'. Or group by 'file'"
        )
    return pd.Categorical(text.astype(object).where(text.isin(known), UNKNOWN), [*known, UNKNOWN])


def _band_starts(sentences: pd.DataFrame) -> "pd.Series[float]":
    return sentences["age"] // BAND_MONTHS * BAND_MONTHS


def _file_names(sentences: pd.DataFrame) -> "pd.Series[str]":
    """Each sentence's file, after its treebank where another treebank has a file of that name."""
    files = sentences["file"].astype(str)
    is_ambiguous = sentences.groupby("file", observed=True)["treebank"].transform("nunique") > 1
    return files.mask(is_ambiguous, sentences["treebank"].astype(str) + "/" + files)


def _summary(name: str, units: jackknife.Units) -> dict[str, object]:
    low, high = (
        jackknife.interval(units) if len(units.ids) >= jackknife.FEWEST_UNITS else (nan, nan)
    )
    return {
        "group": name,
        "sentences": units.trials.sum(),
        "nested": units.successes.sum(),
        "share": units.share,
        "low": low,
        "high": high,
        "units": len(units.ids),
    }


def _difference(first: jackknife.Units, second: jackknife.Units) -> dict[str, float]:
    has_interval = min(len(first.ids), len(second.ids)) >= jackknife.FEWEST_UNITS
    low, high = jackknife.interval_of_difference(first, second) if has_interval else (nan, nan)
    return {"difference": first.share - second.share, "low": low, "high": high}
