"""Seeded random programs with loops, breaks, switches, gotos and barriers, as OpenCL C or HLSL.

A program has one defined result: arithmetic is unsigned, every loop is bounded, and a barrier stands
only where the whole group goes. Both languages get the same program, but only OpenCL C has gotos.
"""
from __future__ import annotations

import random
from dataclasses import dataclass, replace

GROUP = 16
GROUPS = 3
ITEMS = GROUP * GROUPS
VARYING = ["v0", "v1", "pair.first", "pair.rest[1]"]
FLAGS = ["flag0", "flag1"]  # conditions that are tested again and again
UNIFORM = ["u0", "u1"]

OPENCL_FRAME = """\
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define TALLY(value) atomic_add(&out[{items}], value)
#define SHARED_PARAMETER local uint *slots,
#define SHARED_ARGUMENT slots,
#define UNROLL
{helper}
kernel __attribute__((reqd_work_group_size({group}, 1, 1))) void program(global const uint *data, global uint *out) {{
local uint slots[{group}];
uint id = get_global_id(0), item = get_local_id(0), group = get_group_id(0);
{body}
}}
"""

HLSL_FRAME = """\
#define SYNC GroupMemoryBarrierWithGroupSync()
#define TALLY(value) InterlockedAdd(result[{items}], value)
#define SHARED_PARAMETER
#define SHARED_ARGUMENT
#define UNROLL [unroll]
#define out result
StructuredBuffer<uint> data;
RWStructuredBuffer<uint> result;
groupshared uint slots[{group}];
{helper}
[numthreads({group}, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint item : SV_GroupIndex, uint group : SV_GroupID) {{
{body}
}}
"""

HELPER = f"""\
struct Pair {{ uint first, rest[2]; }};
uint pass_on(SHARED_PARAMETER uint item, uint value, uint distance) {{
slots[item] = value;
SYNC;
value = slots[(item + distance) % {GROUP}u];
SYNC;
return value;
}}"""


@dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""

    depth: int
    together: bool = True  # the whole group is here
    may_break: bool = False
    may_continue: bool = False
    exits_together: bool = False  # the enclosing loop or switch has barriers, so all leave it or none
    label: str = ""  # a goto may go there
    counters: tuple[str, ...] = ()


class Generator:
    def __init__(self, seed: int, gotos: bool) -> None:
        self.random = random.Random(seed)
        self.gotos = gotos
        self.names = 0

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def value(self, uniform: bool, depth: int = 2) -> str:
        pick = self.random.choice
        if depth == 0 or self.random.random() < 0.2:
            constant = f"{self.random.choice([0, 1, 3, 7, 255, self.random.getrandbits(32)])}u"
            return pick([*UNIFORM, "group", constant] if uniform else [*VARYING, *VARYING, *UNIFORM, "item", constant])
        a, b = self.value(uniform, depth - 1), self.value(uniform, depth - 1)
        forms = [f"({a} {operator} {b})" for operator in "+-*^&|+^"]
        forms += [
            f"({a} << ({b} & 7u))",
            f"({a} >> ({b} & 15u))",
            f"({a} / ({b} | 1u))",
            f"({a} % ({b} | 1u))",
            f"min({a}, {b})",
            f"data[{a} % {ITEMS}u]",
            f"({self.condition(uniform, depth - 1)} ? {a} : {b})",
        ]
        return pick(forms if uniform else [*forms, f"own[{a} & 3u]", "out[id]"])

    def condition(self, uniform: bool, depth: int = 1) -> str:
        a, b = self.value(uniform, depth), self.value(uniform, depth)
        forms = [f"({a} & 3u) == 1u", f"{a} % 3u != 0u", f"{a} < {b}", f"(int){a} > (int){b}"]
        forms += [] if uniform else FLAGS
        if depth and self.random.random() < 0.25:
            return f"({self.condition(uniform, 0)} {self.random.choice(['&&', '||'])} {self.condition(uniform, 0)})"
        return self.random.choice(forms)

    def block(self, place: Place) -> str:
        inner = replace(place, depth=place.depth - 1)
        return "{\n" + "\n".join(self.statement(inner) for _ in range(self.random.randint(1, 3))) + "\n}"

    def stays_together(self, place: Place) -> bool:
        return place.together and self.random.random() < 0.6

    def assignment(self, place: Place) -> str:
        step = "".join(f" + {counter}" for counter in place.counters[-1:])
        if place.together and self.random.random() < 0.3:
            name = self.random.choice(UNIFORM)
            return f"{name} = {name} * 5u + {self.value(True)};"
        if self.random.random() < 0.1:
            return f"{self.random.choice(FLAGS)} = {self.condition(False)};"
        target = self.random.choice([*VARYING, f"own[{self.value(False, 1)} & 3u]", "out[id]"])
        return f"{target} {self.random.choice(['+=', '^=', '-=', '='])} {self.value(False)}{step};"

    def tally(self, _place: Place) -> str:
        return f"TALLY({self.value(False, 1)});"

    def exchange(self, _place: Place) -> str:
        target, value, distance = self.random.choice(VARYING), self.value(False), self.value(False, 1)
        if self.random.random() < 0.5:
            return f"{target} += pass_on(SHARED_ARGUMENT item, {value}, {distance});"
        return f"slots[item] = {value};\nSYNC;\n{target} ^= slots[{distance} % {GROUP}u];\nSYNC;"

    def choice(self, place: Place) -> str:
        inner = replace(place, together=self.stays_together(place))
        otherwise = f" else {self.block(inner)}" if self.random.random() < 0.5 else ""
        return f"if ({self.condition(inner.together)}) {self.block(inner)}{otherwise}"

    def loop(self, place: Place) -> str:
        counter, together = self.name("i"), self.stays_together(place)
        inner = replace(
            place,
            together=together,
            may_break=True,
            may_continue=True,
            exits_together=together,
            counters=(*place.counters, counter),
        )
        bound = self.random.choice(["3u", f"({self.value(together, 1)} & 3u)"])
        body = self.block(inner)
        hint = "UNROLL " if bound == "3u" and self.random.random() < 0.5 else ""
        return self.random.choice(
            [
                f"{hint}for (uint {counter} = 0u; {counter} < {bound}; {counter}++) {body}",
                f"{{ uint {counter} = 0u; {hint}do {body} while (++{counter} < {bound}); }}",
                f"{{ uint {counter} = 0u; {hint}while ({counter}++ < {bound}) {body} }}",
            ]
        )

    def switch(self, place: Place) -> str:
        together = self.stays_together(place)
        inner = replace(
            place,
            together=together,
            may_break=True,
            exits_together=together,
            may_continue=place.may_continue and together == place.exits_together,
        )
        labels = [f"case {value}u:" for value in self.random.sample(range(6), self.random.randint(1, 4))]
        labels.insert(self.random.randint(0, len(labels)), "default:")
        cases = [f"{label} {self.block(inner)}{self.random.choice([' break;', ''])}" for label in labels]
        return f"switch ({self.value(together, 1)} % 6u) {{\n" + "\n".join(cases) + " break;\n}"

    def jump(self, place: Place) -> str:
        ways = []
        if place.together or not place.exits_together:
            ways += ["break;"] * place.may_break + ["continue;"] * place.may_continue
        ways += [f"goto {place.label};"] * bool(place.label)
        if not ways:
            return self.assignment(place)
        return f"if ({self.condition(place.together)}) {{ {self.assignment(place)} {self.random.choice(ways)} }}"

    def skip(self, place: Place) -> str:
        """A goto out of any depth of loops."""
        label = self.name("after")
        return f"{self.block(replace(place, together=False, label=label))}\n{label}:;"

    def tangle(self, place: Place) -> str:
        """A loop with two ways in."""
        top, middle, turns = self.name("top"), self.name("middle"), self.name("turns")
        inner = replace(place, together=self.stays_together(place))
        return (
            f"{{ uint {turns} = 0u;\nif ({self.condition(inner.together)}) goto {middle};\n"
            f"{top}: {self.block(inner)}\n{middle}: {self.block(inner)}\n"
            f"if ({turns}++ < 2u && {self.condition(inner.together)}) goto {top};\n}}"
        )

    def statement(self, place: Place) -> str:
        kinds = [self.assignment, self.assignment, self.jump, self.jump, self.tally]
        if place.together:
            kinds += [self.exchange] * 2
        if place.depth > 0:
            kinds += [self.choice, self.choice, self.loop, self.loop, self.loop, self.switch] * 2
            kinds += [self.skip, self.tangle] * self.gotos
        return self.random.choice(kinds)(place)

    def body(self) -> str:
        lines = ["uint v0, v1;", "struct Pair pair;"]
        lines += [f"{name} = data[(id + {index}u) % {ITEMS}u];" for index, name in enumerate(VARYING)]
        lines += [f"uint {name} = data[group + {index}u];" for index, name in enumerate(UNIFORM)]
        lines += ["uint own[4] = {id, v1, 2u, u0};", "bool flag0 = v0 & 1u, flag1 = v1 > v0;"]
        lines += [self.statement(Place(depth=3)) for _ in range(4)]
        values = [*VARYING, *UNIFORM, "own[0]", "own[1]", "own[2]", "own[3]"]
        lines += ["out[id] += " + " + ".join(f"{value} * {2 * index + 1}u" for index, value in enumerate(values)) + ";"]
        return "\n".join(lines)


@dataclass(frozen=True)
class Program:
    opencl: str
    hlsl: str | None
    data: list[int]


def generate(seed: int) -> Program:
    """Odd seeds have gotos, and so no HLSL."""
    generator = Generator(seed, gotos=seed % 2 == 1)
    parts = {"body": generator.body(), "helper": HELPER, "group": GROUP, "items": ITEMS}
    data = [generator.random.getrandbits(generator.random.choice([4, 32])) for _ in range(ITEMS)]
    return Program(OPENCL_FRAME.format(**parts), None if generator.gotos else HLSL_FRAME.format(**parts), data)
