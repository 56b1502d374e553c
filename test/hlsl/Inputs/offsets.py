"""Prints the members of each buffer in a reflection file, with their offsets from its start."""

import json
import sys


def members(data_type, prefix="", start=0):
    for member in data_type.get("members", []):
        name, offset = prefix + member["name"], start + member["offset"]
        yield f"{name} {offset}"
        yield from members(member["type"], name + ".", offset)


with open(sys.argv[1], encoding="utf-8") as file:
    for resource in json.load(file)["resources"]:
        print(f"{resource['name']}: {', '.join(members(resource.get('type', {})))}")
