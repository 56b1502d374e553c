"""A whole random compute shader, with its input and the results that the model gives."""
from dataclasses import dataclass
from random import Random

from .data import Array, pack
from .expressions import UINT, whole
from .statements import EXIT, MIX, Statements, take_back

THREADS = 4  # one group, which every device runs as one wave
VULKAN_LAYOUTS = [[], [], ["-fvk-use-dx-layout"], ["-fvk-use-scalar-layout"], ["-fvk-use-gl-layout"]]


@dataclass
class Program:
    text: str
    options: list
    vulkan_options: list
    has_waves: bool
    has_halves: bool
    buffers: dict  # the bytes of each, in Direct3D's layout
    records_type: Array
    records: list  # the scalars of Records afterwards
    hashes: list


def generate(seed):
    random = Random(seed)
    has_waves, has_halves = seed % 4 == 3, seed % 3 == 1
    kinds = ["uint", "int", "uint", "int", "float", "float", "bool"]
    kinds += ["half", "int16_t", "uint16_t"] * has_halves + ["double", "int64_t", "uint64_t"] * (seed % 5 < 2)
    maker = Statements(random, kinds, has_waves)
    # dxc gives a 16-bit matrix in a constant buffer a size that no rule of Direct3D's explains.
    inner = maker.struct([], has_half_matrices=False)
    constants, record = maker.struct([inner], has_half_matrices=False), maker.struct([inner], has_half_matrices=True)

    def fill(type):
        return [maker.scalar(leaf.kind, leaf.bits) for leaf in type.leaves()]

    records_type = Array(record, THREADS)
    inputs = {"Settings": fill(constants), "In": fill(records_type)}
    maker.readable += [whole("Settings", constants), whole("In", records_type), whole("hash", UINT)]
    functions = [maker.function(random.choice([inner, maker.number_type()]), 1, 2) for _ in range(random.randint(0, 2))]
    functions.append(maker.function(record, 3, 5))
    top = maker.functions[-1]

    size = len(record.leaves())
    threads = [
        {
            **inputs,
            EXIT: None,
            "hash": [31 + lane],
            f"{top.name}_given": [int(lane & 1)] * top.given.count,
            f"{top.name}_shared": inputs["In"][lane * size :][:size],
        }
        for lane in range(THREADS)
    ]
    top.body.run(threads)
    take_back(threads, "return")

    is_raw = random.random() < 0.25
    result_size = len(pack(record, inputs["In"][:size]))
    text = "\n".join(
        [
            *(type.define() for type in (inner, constants, record)),
            f"ConstantBuffer<{constants.name}> Settings : register(b0);",
            f"StructuredBuffer<{record.name}> In : register(t1);",
            f"{'RWByteAddressBuffer' if is_raw else f'RWStructuredBuffer<{record.name}>'} Records : register(u2);",
            "RWStructuredBuffer<uint> Hashes : register(u3);",
            MIX,
            *functions,
            f"#ifndef GROUP\n#define GROUP {THREADS}\n#endif",
            "[numthreads(GROUP, 1, 1)]",
            "void main(uint id : SV_DispatchThreadID) {",
            "    mix(id);",
            f"    {record.name} record = In[id];",
            f"    {top.name}(({top.given.name})(id & 1), record);",
            f"    Records.Store(id * {result_size}, record);" if is_raw else "    Records[id] = record;",
            "    Hashes[id] = hash;",
            "}\n",
        ]
    )
    buffers = {
        "Settings": pack(constants, inputs["Settings"], in_rows=True),
        "In": pack(records_type, inputs["In"]),
        "Records": bytes(THREADS * result_size),
    }
    return Program(
        text,
        ["-T", f"cs_6_{random.choice([2, 5, 6, 8])}", *["-enable-16bit-types"] * has_halves],
        random.choice(VULKAN_LAYOUTS),
        has_waves,
        has_halves,
        buffers,
        records_type,
        [x for env in threads for x in env[f"{top.name}_shared"]],
        [env["hash"][0] for env in threads],
    )
