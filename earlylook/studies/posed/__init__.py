"""How recognisable a school-age child's posed joy, anger, sadness and neutral face are.

After Grossard et al., "Children with autism spectrum disorder produce more ambiguous and less
socially meaningful facial expressions", Molecular Autism 11:5, 2020. The forest recognises
emotions, and there is no autism score. The measuring code is imported late.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from earlylook.analysis import Analysis
from earlylook.cohort import Member
from earlylook.display.presentation import Section, figure_called
from earlylook.errors import EarlylookError
from earlylook.face.track import Track
from earlylook.measures import Measures
from earlylook.progress import Progress, silent
from earlylook.protocol import Protocol, Step
from earlylook.reference import Reference, if_used
from earlylook.studies.base import DEFAULT_GROUPS, Covariate, Study
from earlylook.studies.posed import layout, settings

if TYPE_CHECKING:
    from earlylook.face.container import Source


class PosedStudy(Study):
    key = settings.KEY
    title = "Posed expressions"
    version = settings.VERSION
    options = settings.OPTIONS
    demo_options = MappingProxyType({"trees": 100})
    scales = MappingProxyType(settings.EMOTIONS)
    covariates = MappingProxyType({settings.IQ: Covariate(title="IQ", limits=(20, 180))})

    def __init__(self, protocol: Protocol | None = None) -> None:
        self.protocol = protocol or Protocol.load(Path(__file__).with_name("protocol.toml"))

    def track(self, source: "Source", step: Step, **options: Any) -> Track:
        from earlylook.studies.posed.keeping import track_with_features

        return track_with_features(source, **options)

    def measure(
        self,
        tracks: Mapping[str, Track],
        reference: Reference | None = None,
        protocol: Protocol | None = None,
    ) -> Measures:
        return self.measure_participant("", tracks, reference, protocol)

    def measure_participant(
        self,
        participant: str,
        tracks: Mapping[str, Track],
        reference: Reference | None,
        protocol: Protocol | None,
    ) -> Measures:
        from earlylook.studies.posed.screening import measure

        reading = settings.Reading.of(self._chosen)
        return measure(tracks, protocol or self.protocol, reference, participant, reading)

    def summary(
        self, measures: Measures, reference: Reference | None, age_months: float | None = None
    ) -> list[str]:
        return layout.summary(measures, if_used(reference, measures), age_months)

    def describe(self, name: str) -> tuple[str, str]:
        return settings.describe(name)

    def sections(
        self, measures: Measures, reference: Reference | None, age_months: float | None = None
    ) -> list[Section]:
        return layout.sections(measures, if_used(reference, measures), age_months)

    def draw(
        self, key: str, measures: Measures, tracks: Mapping[str, Track], reference: Reference | None
    ) -> str:
        from earlylook.studies.posed import child_figures

        reference = if_used(reference, measures)
        figure = figure_called(key, self.sections(measures, reference))
        if figure.step:
            return child_figures.apex(figure.step, measures, tracks[figure.step], filmed=False)
        if key == layout.REFERENCE and reference:
            return child_figures.against_reference(measures, reference)
        return child_figures.grid(measures, tracks)

    def draw_filmed(self, step: str, measures: Measures, track: Track) -> str:
        from earlylook.studies.posed import child_figures

        return child_figures.apex(step, measures, track, filmed=True)

    def fit_reference(self, cohort: Sequence[Member], progress: Progress = silent) -> Reference:
        from earlylook.studies.posed.learning import fit_reference

        return fit_reference(list(cohort), self.protocol, self._chosen, progress)

    def check_reference(self, reference: Reference) -> None:
        from earlylook.studies.posed.features import APPEARANCE, GEOMETRY

        forest = reference.forest
        if (
            forest is None
            or forest.outputs != len(settings.EMOTIONS)
            or forest.features not in (GEOMETRY, GEOMETRY + APPEARANCE)
            or not 0 <= min(forest.values) <= max(forest.values) <= 1
            or not {"trees", "rated", "clips"} <= set(reference.settings)
        ):
            raise EarlylookError("The reference has no emotion model that fits this study.")

    def analyse(
        self,
        cohort: Iterable[Member],
        groups: tuple[str, str] = DEFAULT_GROUPS,
        *,
        reference: Reference | None = None,
        progress: Progress = silent,
    ) -> Analysis:
        """The second group takes the place of the typical one, and grows its own forests."""
        from earlylook.studies.posed.analysis import analyse

        return analyse(list(cohort), groups, self.protocol, self._chosen, progress)

    def simulate(self, seed: int) -> Iterator[Member]:
        from earlylook.studies.posed.simulation import simulate

        return simulate(seed, self.protocol)

    @property
    def _chosen(self) -> dict[str, float]:
        return {name: option.value for name, option in self.options.items()}
