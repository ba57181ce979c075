"""GitHub's published OpenAPI description, as a check of the requests that the mock gets and of its answers."""

import json

import jsonschema


class Schema:
    def __init__(self, path):
        self.document = json.loads(path.read_bytes())

    def of_request(self, method, route, query, body):
        operation = self.document["paths"][route][method.lower()]
        known = {self._resolved(each)["name"] for each in operation.get("parameters", [])}
        faults = [f"{route} has no parameter {name}" for name in query.keys() - known]
        return faults + (self._faults(operation["requestBody"], body, is_whole=True) if method != "GET" else [])

    def of_response(self, method, route, value):
        """The mock gives only the fields that are read, and each must be one that GitHub has."""
        response = self.document["paths"][route][method.lower()]["responses"]["200"]
        return self._faults(response, value, is_whole=False)

    def _faults(self, message, value, is_whole):
        schema = self._strict(message["content"]["application/json"]["schema"], is_whole)
        return [error.message for error in jsonschema.Draft4Validator(schema).iter_errors(value)]

    def _resolved(self, node):
        if "$ref" not in node:
            return node
        _, _, kind, name = node["$ref"].split("/")
        return self.document["components"][kind][name]

    def _strict(self, node, is_whole):
        """As JSON Schema, with no unknown field allowed."""
        node = dict(self._resolved(node))
        if node.get("nullable") and "type" in node:
            node["type"] = [node["type"], "null"]
        if not is_whole:
            node.pop("required", None)
        if "properties" in node:
            node["properties"] = {name: self._strict(each, is_whole) for name, each in node["properties"].items()}
            node["additionalProperties"] = False
        if "items" in node:
            node["items"] = self._strict(node["items"], is_whole)
        for word in {"oneOf", "anyOf", "allOf"} & node.keys():
            node["allOf" if word == "allOf" else "anyOf"] = [self._strict(each, is_whole) for each in node.pop(word)]
        return node
