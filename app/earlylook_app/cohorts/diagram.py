"""A cohort's flow as a figure for a paper."""

from earlylook.analysis import Chart
from earlylook_app.cohorts.selection import Flow


def flow_item(flow: Flow, simulated: bool) -> Chart:
    from earlylook.display.flow import Stage, flow_chart

    excluded = {step.title: step.by_group or {"in all": step.total} for step in flow.excluded}
    stages = [
        Stage("Screenings of the study", flow.started, excluded),
        Stage("Screenings in the cohort", flow.included.total),
    ]
    whose = "; ".join(f"{name}, {count}" for name, count in flow.by_clinic.items())
    chart = flow_chart(stages, simulated=simulated, key="cohort-selection")
    description = (
        f"{chart.description} Screenings by clinic: {whose}." if whose else chart.description
    )
    return chart.model_copy(
        update={"title": "How the cohort was chosen", "description": description}
    )
