"""Findings as one page that needs nothing else."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment

from houserule.lab.charts import svg
from houserule.lab.findings import Findings


def page(findings: Findings) -> str:
    text = files("houserule.lab").joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(text)
    pictures = [(chart.title, b64encode(svg(chart).encode()).decode()) for chart in findings.charts]
    return template.render(findings=findings, pictures=pictures)
