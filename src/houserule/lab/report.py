"""Findings as one page that needs nothing else."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment

from houserule.lab.charts import svgs
from houserule.lab.findings import Findings


def page(findings: Findings, drawn: list[str] | None = None) -> str:
    """`drawn` is its charts, for a caller that has them already."""
    text = files("houserule.lab").joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(text)
    charts = zip(findings.charts, drawn or svgs(findings), strict=True)
    pictures = [(chart.title, b64encode(svg.encode()).decode()) for chart, svg in charts]
    return template.render(findings=findings, pictures=pictures)
