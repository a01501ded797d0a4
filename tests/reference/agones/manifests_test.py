"""Holds docker/agones/ to the custom resource definitions of Agones."""

import json
import os
import sys
import unittest
from pathlib import Path
from typing import Any

REFERENCE_DIR = os.environ.get("TICKLINE_REFERENCE_DIR") or sys.exit(77)

import jsonschema
import yaml

MANIFESTS = Path(__file__).resolve().parents[3] / "docker" / "agones"
CRDS = Path(REFERENCE_DIR, "agones", "crds.yaml").read_text()
DEFINITIONS = [crd["spec"] for crd in yaml.load_all(CRDS, yaml.CSafeLoader) if crd]


def manifest(name: str) -> Any:
    return yaml.safe_load((MANIFESTS / name).read_text())


def forbid_unknown_fields(schema: Any) -> None:
    """Kubernetes drops a misspelt field in silence. Here it is an error."""
    if "properties" in schema and not schema.get("x-kubernetes-preserve-unknown-fields"):
        schema.setdefault("additionalProperties", False)
    children = [schema.get("items"), schema.get("additionalProperties")]
    for child in children + list(schema.get("properties", {}).values()):
        if isinstance(child, dict):
            forbid_unknown_fields(child)


def errors_in(resource: Any) -> list[str]:
    (schema,) = (
        version["schema"]["openAPIV3Schema"]["properties"]["spec"]
        for crd in DEFINITIONS
        for version in crd["versions"]
        if crd["names"]["kind"] == resource["kind"]
        and f"{crd['group']}/{version['name']}" == resource["apiVersion"]
    )
    forbid_unknown_fields(schema)
    return [e.message for e in jsonschema.Draft4Validator(schema).iter_errors(resource["spec"])]


class Manifests(unittest.TestCase):
    def test_the_fleet_and_its_autoscaler_are_valid(self) -> None:
        self.assertEqual(errors_in(manifest("fleet.yaml")), [])
        self.assertEqual(errors_in(manifest("autoscaler.yaml")), [])

    def test_a_misspelt_field_and_a_wrong_value_are_noticed(self) -> None:
        fleet = manifest("fleet.yaml")
        server = fleet["spec"]["template"]["spec"]
        server["eviction"]["safe"] = "Sometimes"
        server["template"]["spec"]["containers"][0]["arguments"] = []
        self.assertEqual(len(errors_in(fleet)), 2)

    def test_the_three_agree_on_the_fleet_and_its_counter(self) -> None:
        fleet = manifest("fleet.yaml")
        scaler = manifest("autoscaler.yaml")["spec"]
        allocation = json.loads((MANIFESTS / "allocation.json").read_text())["spec"]
        names = {selector["matchLabels"]["agones.dev/fleet"] for selector in allocation["selectors"]}
        self.assertEqual(names | {scaler["fleetName"]}, {fleet["metadata"]["name"]})
        keys = {scaler["policy"]["counter"]["key"], *allocation["counters"]}
        self.assertEqual(keys, set(fleet["spec"]["template"]["spec"]["counters"]))

    def test_the_pods_have_a_label_and_a_probe_on_the_port_that_the_image_opens(self) -> None:
        pod = manifest("fleet.yaml")["spec"]["template"]["spec"]["template"]
        self.assertEqual(pod["metadata"]["labels"], {"app.kubernetes.io/name": "tickline"})
        probe = pod["spec"]["containers"][0]["readinessProbe"]["httpGet"]
        self.assertEqual(probe["path"], "/readyz")
        image = (MANIFESTS.parent / "Dockerfile").read_text()
        self.assertIn(f"TICKLINE_HTTP=0.0.0.0:{probe['port']}", image)

    def test_the_fleet_maps_the_page_that_the_image_serves(self) -> None:
        server = manifest("fleet.yaml")["spec"]["template"]["spec"]
        ports = {p["name"]: (p["containerPort"], p["protocol"]) for p in server["ports"]}
        self.assertEqual(ports, {"game": (7777, "UDP"), "web": (7780, "TCP")})
        self.assertIn("--web", server["template"]["spec"]["containers"][0]["args"])

    def test_the_clusters_etcd_is_a_valid_pod_under_the_names_that_the_fleet_is_given(self) -> None:
        parts = yaml.safe_load_all((MANIFESTS / "cluster.yaml").read_text())
        cluster = {(part["kind"], part["metadata"]["name"]): part for part in parts}
        etcd = cluster["StatefulSet", "tickline-etcd"]["spec"]
        fleet = manifest("fleet.yaml")
        server = fleet["spec"]["template"]["spec"]
        settings = server["template"]["spec"]["containers"][0]["envFrom"][1]["configMapRef"]["name"]
        labels = server["template"]["metadata"]["labels"]
        self.assertEqual(cluster["Service", "tickline"]["spec"]["selector"], labels)

        server["template"] = etcd["template"]  # Agones's definitions hold the schema of any Pod.
        self.assertEqual(errors_in(fleet), [])
        service = etcd["serviceName"]
        labels = etcd["template"]["metadata"]["labels"]
        self.assertEqual(cluster["Service", service]["spec"]["selector"], labels)
        pods = [f"tickline-etcd-{i}" for i in range(etcd["replicas"])]
        urls = ",".join(f"http://{pod}.{service}:2379" for pod in pods)
        self.assertEqual(cluster["ConfigMap", settings]["data"], {"TICKLINE_CLUSTER": urls})
        peers = ",".join(f"{pod}=http://{pod}.{service}:2380" for pod in pods)
        command = etcd["template"]["spec"]["containers"][0]["command"]
        self.assertIn(f"--initial-cluster={peers}", command)


if __name__ == "__main__":
    unittest.main()
