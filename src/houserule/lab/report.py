"""Findings as one page that needs nothing else."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment

from houserule.lab.charts import svgs
from houserule.lab.findings import Findings


def data_url(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"


def pictures(findings: Findings) -> list[str]:
    return [data_url("image/svg+xml", svg) for svg in svgs(findings)]


def page(findings: Findings, drawn: list[str] | None = None) -> str:
    """`drawn` is its `pictures`, for a caller that has them already."""
    text = files("houserule.lab").joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(text)
    charts = zip(findings.charts, drawn or pictures(findings), strict=True)
    return template.render(findings=findings, pictures=[(chart.title, url) for chart, url in charts])
