"""What can be told from the deployment's files alone."""

import subprocess

import pytest
import yaml

from tests.stack import ROOT, Stack, interpolate

TEXT = (ROOT / "docker-compose.yml").read_text()


def test_only_the_gateway_dashboard_and_broker_are_published_and_only_on_loopback(tmp_path):
    services = Stack(tmp_path).compose
    ports = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert ports.keys() == {"gateway", "grafana", "redis"}
    assert all(port.startswith("127.0.0.1:") for some in ports.values() for port in some)


def test_every_container_restarts_and_has_a_health_check_and_no_privileges():
    for service in yaml.safe_load(TEXT)["services"].values():
        assert (service["restart"], service["cap_drop"]) == ("unless-stopped", ["ALL"])
        assert service["healthcheck"]["test"]
        assert "container_name" not in service  # which would forbid --scale


def test_no_secret_has_a_default_and_none_is_made_twice(tmp_path):
    secrets = Stack(tmp_path).secrets
    assert Stack(tmp_path).secrets == secrets
    assert len(set(secrets.values())) == 5
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
    for name in secrets:
        with pytest.raises(KeyError, match=name):
            interpolate(TEXT, secrets | {name: ""})


@pytest.mark.parametrize(
    "arguments",
    ["check config deploy/prometheus/prometheus.yml", "test rules tests/deploy/alerts.test.yml"],
)
def test_promtool_agrees(arguments):
    subprocess.run(["promtool", *arguments.split()], cwd=ROOT, check=True)


def test_every_alert_has_a_test():
    (group,) = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"]
    tests = yaml.safe_load((ROOT / "tests/deploy/alerts.test.yml").read_text())["tests"]
    tested = {case["alertname"] for test in tests for case in test["alert_rule_test"]}
    assert tested == {rule["alert"] for rule in group["rules"]}
