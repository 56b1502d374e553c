"""Random statements, each as HLSL text and as a function that runs it for the active threads of a wave.

A thread is a dictionary of its variables. One that has left by break, continue or return has that word under EXIT
until the loop, switch or function that it left takes it back, which is how Direct3D's lanes meet again.
"""
import math
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate

from .data import FLOATS, Array, Number, Struct, size_of, wrap
from .expressions import ARITHMETIC, BITWISE, BOOL, UINT, Expressions, Value, convert, each, storable, whole

EXIT = "exit"
MIX = "static uint hash = 1;\nvoid mix(uint x) { hash = hash * 31 + x; }"

# What each lane gets, from the operands of all active lanes.
WAVE_OPERATIONS = {
    "WaveActiveSum": lambda xs: [sum(xs)] * len(xs),
    "WaveActiveMin": lambda xs: [min(xs)] * len(xs),
    "WaveActiveMax": lambda xs: [max(xs)] * len(xs),
    "WaveReadLaneFirst": lambda xs: [xs[0]] * len(xs),
    "WavePrefixSum": lambda xs: [0, *accumulate(xs)][:-1],
}
WAVE_BIT_OPERATIONS = {
    "WaveActiveBitXor": lambda xs: [reduce(BITWISE["^"], xs)] * len(xs),
    "WaveActiveProduct": lambda xs: [math.prod(xs)] * len(xs),
}
WAVE_VOTES = {
    "WaveActiveCountBits": WAVE_OPERATIONS["WaveActiveSum"],
    "WavePrefixCountBits": WAVE_OPERATIONS["WavePrefixSum"],
    "WaveActiveAnyTrue": WAVE_OPERATIONS["WaveActiveMax"],
    "WaveActiveAllTrue": WAVE_OPERATIONS["WaveActiveMin"],
}


@dataclass
class Statement:
    text: str
    run: object


@dataclass
class Function:
    name: str
    given: Number  # its parameters are `{name}_given` and the inout `{name}_shared`
    shared: object
    body: Statement


def active(threads):
    return [env for env in threads if not env[EXIT]]


def take_back(threads, word):
    for env in threads:
        if env[EXIT] == word:
            env[EXIT] = None


def mix(env, number):
    env["hash"][0] = wrap("uint", env["hash"][0] * 31 + number)


def per_thread(text, action):
    def run(threads):
        for env in threads:
            action(env)

    return Statement(text, run)


def sequence(statements):
    def run(threads):
        for statement in statements:
            statement.run(active(threads))

    return Statement("\n".join(statement.text for statement in statements), run)


def braced(statement):
    return "{\n" + "".join(f"    {line}\n" for line in statement.text.splitlines()) + "}"


class Statements(Expressions):
    def __init__(self, random, kinds, has_waves):
        super().__init__(random, kinds)
        self.has_waves, self.functions, self.exits, self.name_count = has_waves, [], ["return"], 0

    def new_name(self, prefix):
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    def introduce(self, name, type, is_writable=True):
        self.readable.append(whole(name, type))
        if is_writable:
            self.writable.append(whole(name, type))

    def any_value(self, type):
        """Of a struct or an array, a copy of one of its type, or else a list of its scalars."""
        if isinstance(type, Number):
            return storable(self.value(type, 2))
        twins = [place for place in self.readable if place.type == type]
        if twins and (self.random.random() < 0.8 or len(type.leaves()) > 20):
            return self.random.choice(twins).read()
        parts = [self.leaf(leaf.of(leaf.kind), 0) for leaf in type.leaves()]
        text = "{" + ", ".join(part.text for part in parts) + "}"
        return Value(text, type, lambda env: [x for part in parts for x in part.run(env)])

    def declaration(self, type):
        name, value = self.new_name("v"), self.any_value(type)
        self.introduce(name, type)

        def declare(env):
            env[name] = [wrap(leaf.kind, x, leaf.bits) for leaf, x in zip(type.leaves(), value.run(env), strict=True)]

        return per_thread(f"{type.declare(name)} = {value.text};", declare)

    def assignment(self):
        place = self.place(self.writable, 1)
        value = storable(self.value(place.type, 2))
        if place.type.kind in (*FLOATS, "bool") or self.random.random() < 0.5:
            return per_thread(f"{place.text} = {value.text};", lambda env: place.write(env, value.run(env)))
        symbol, function = self.random.choice([*ARITHMETIC.items(), *BITWISE.items()])
        text, shows_result = f"{place.text} {symbol}= {value.text}", place.type.count == 1

        def update(env):
            indices = place.indices(env)
            place.write(env, list(map(function, place.read().run(env), value.run(env))), indices)
            if shows_result:
                mix(env, env[place.variable][indices[0]])

        return per_thread(f"mix((uint)({text}));" if shows_result else f"{text};", update)

    def copy(self):
        pairs = [(a, b) for a in self.writable for b in self.readable if a.type == b.type and a.text != b.text]
        if not pairs:
            return self.assignment()
        to, source = self.random.choice(pairs)
        return per_thread(f"{to.text} = {source.text};", lambda env: to.write(env, source.read().run(env)))

    def observation(self):
        value = self.value(Number(self.random.choice(self.kinds)), 2)
        if size_of(value.type.kind) == 8 and value.type.kind not in FLOATS:
            value = each("{0} ^ {0} >> 32", value.type, lambda x: x ^ x >> 32, value)
        value = convert(convert(value, "int"), "uint")
        return per_thread(f"mix({value.text});", lambda env: mix(env, value.run(env)[0]))

    def wave_operation(self):
        kind = self.random.choice(["uint", "uint", "int", "float", "bool"])
        operations = (
            WAVE_VOTES if kind == "bool" else {**WAVE_OPERATIONS, **(WAVE_BIT_OPERATIONS if kind == "uint" else {})}
        )
        name, function = self.random.choice(list(operations.items()))
        operand, variable = storable(self.value(Number(kind), 1)), self.new_name("wave")
        self.introduce(variable, Number("int"), is_writable=False)

        def run(threads):
            results = function([operand.run(env)[0] for env in threads]) if threads else []
            for env, result in zip(threads, results):
                env[variable] = [wrap("int", result)]
                mix(env, result)

        return Statement(f"int {variable} = (int){name}({operand.text});\nmix({variable});", run)

    def reduction(self):
        """Loops over a float array, of the kind that vectorizers take."""
        kind = self.random.choice([kind for kind in self.kinds if kind in FLOATS])
        length, array, i = self.random.randint(2, 19), self.new_name("terms"), self.new_name("i")
        self.introduce(i, UINT, is_writable=False)
        term = storable(each(f"{{}} + ({kind})({{}} * 7 % 11)", Number(kind), lambda x, n: x + n * 7 % 11,
                             self.leaf(Number(kind), 1), whole(i, UINT).read(), bound=32))  # fmt: skip
        self.readable.pop()
        forms = [("max({}, {})", max), ("min({}, {})", min), ("{} + {}", ARITHMETIC["+"])]
        totals = [(self.new_name("total"), *self.random.choice(forms), self.leaf(Number(kind), 0)) for _ in range(2)]
        steps = " ".join(f"{name} = {form.format(name, f'{array}[{i}]')};" for name, form, _, _ in totals)
        loop = f"for (uint {i} = 0; {i} < {length}; {i}++)"
        lines = [
            f"{kind} {array}[{length}], " + ", ".join(f"{name} = {first.text}" for name, _, _, first in totals) + ";"
        ]
        lines += [f"{loop} {array}[{i}] = {term.text};", f"{loop} {{ {steps} }}"]
        lines += [f"mix((int){name});" for name, *_ in totals]

        def run(env):
            terms = [term.run({**env, i: [n]})[0] for n in range(length)]
            for total in [reduce(function, terms, first.run(env)[0]) for _, _, function, first in totals]:
                mix(env, total)

        return per_thread("\n".join(lines), run)

    def call(self):
        function = self.random.choice(self.functions)
        places = [place for place in self.writable if place.type == function.shared]
        if not places:
            return self.declaration(function.shared)
        given, shared = self.any_value(function.given), self.random.choice(places)

        def run(threads):
            for env in threads:
                env[f"{function.name}_given"] = list(given.run(env))
                env[f"{function.name}_shared"] = shared.read().run(env)
            function.body.run(threads)
            take_back(threads, "return")
            for env in threads:
                shared.write(env, env[f"{function.name}_shared"])

        return Statement(f"{function.name}({given.text}, {shared.text});", run)

    def condition(self):
        """Half are bits of the hash, which differ between threads and rounds."""
        if self.random.random() < 0.5:
            return self.value(BOOL, 2)
        bit = 1 << self.random.randrange(6)
        return Value(f"(hash & {bit}) != 0", BOOL, lambda env: [env["hash"][0] & bit])

    def branch(self, depth):
        condition, hint = self.condition(), self.random.choice(["", "", "", "[branch] "])
        arms = [self.block(depth - 1, may_leave=True) for _ in range(self.random.randint(1, 2))]

        def run(threads):
            taken = [bool(condition.run(env)[0]) for env in threads]
            for arm, wanted in zip(arms, [True, False]):
                arm.run([env for env, is_taken in zip(threads, taken) if is_taken == wanted])

        return Statement(f"{hint}if ({condition.text}) " + " else ".join(map(braced, arms)), run)

    def loop(self, depth):
        i, form = self.new_name("i"), self.random.choice(["for", "[loop] for", "[unroll] for", "do"])
        limit = self.index(4, 0 if "unroll" in form else 1)
        self.introduce(i, UINT, is_writable=False)
        outer, self.exits = self.exits, ["return", "break", "break", "continue", "continue"]
        body = self.block(depth - 1)
        self.exits = outer
        self.readable.pop()

        def run(threads):
            inside, count = threads, 0
            while inside:
                for env in inside:
                    env[i] = [count]
                body.run(inside)
                take_back(inside, "continue")
                count += 1
                inside = [env for env in active(inside) if count <= limit.run(env)[0]]
            take_back(threads, "break")

        if form == "do":
            return Statement(f"uint {i} = 0;\ndo {braced(body)} while (++{i} <= {limit.text});", run)
        return Statement(f"{form} (uint {i} = 0; {i} <= {limit.text}; {i}++) {braced(body)}", run)

    def switch(self, depth):
        selector = each("{} % 5u", UINT, lambda x: x % 5, self.value(UINT, 1))
        labels = self.random.sample([0, 1, 2, 3, 4, None], self.random.randint(2, 4))
        outer, self.exits = self.exits, [*self.exits, "break"]
        cases = [(label, self.block(depth - 1, most=2), self.random.random() < 0.7) for label in labels]
        self.exits = outer

        def run(threads):
            chosen = [value if (value := selector.run(env)[0]) in labels else None for env in threads]
            falling = set()
            for label, body, breaks in cases:
                falling |= {lane for lane, choice in enumerate(chosen) if choice == label}
                body.run(active([threads[lane] for lane in sorted(falling)]))
                falling = set() if breaks else falling
            take_back(threads, "break")

        texts = [
            f"{'default' if label is None else f'case {label}'}: {braced(body)}{' break;' * breaks}"
            for label, body, breaks in cases
        ]
        return Statement(f"switch ({selector.text}) {{\n" + "\n".join(texts) + "\n}", run)

    def statement(self, depth):
        simple = (
            [self.assignment] * 4 + [self.observation] * 3 + [self.copy, lambda: self.declaration(self.number_type())]
        )
        simple += [self.call] * 2 * bool(self.functions) + [self.wave_operation] * 5 * self.has_waves
        if depth > 0 and self.random.random() < 0.5:
            return self.random.choice([self.branch, self.branch, self.loop, self.loop, self.switch])(depth)
        return self.reduction() if self.random.random() < 0.05 else self.random.choice(simple)()

    def block(self, depth, may_leave=False, least=1, most=3):
        readable, writable = len(self.readable), len(self.writable)
        statements = [self.statement(depth) for _ in range(self.random.randint(least, most))]
        del self.readable[readable:], self.writable[writable:]
        if may_leave and self.random.random() < 0.5:
            word = self.random.choice(self.exits)
            statements.append(per_thread(f"{word};", lambda env: env.update({EXIT: word})))
        return sequence(statements)

    def function(self, shared, depth, size):
        """Adds a function that later ones may call, and returns its text."""
        name, given = self.new_name("f"), self.number_type()
        readable, writable = len(self.readable), len(self.writable)
        self.introduce(f"{name}_given", given)
        self.introduce(f"{name}_shared", shared)
        local = self.declaration(Array(Number(self.random.choice(self.kinds)), self.random.randint(2, 5)))
        body = sequence([local, self.block(depth, least=size, most=size)])
        del self.readable[readable:], self.writable[writable:]
        self.functions.append(Function(name, given, shared, body))
        return f"void {name}({given.declare(f'{name}_given')}, inout {shared.declare(f'{name}_shared')}) {braced(body)}"

    def struct(self, earlier, has_half_matrices):
        members = []
        for _ in range(self.random.randint(2, 5)):
            choice, member = self.random.random(), self.number_type()
            if choice < 0.2:
                kind = self.random.choice(["uint", "int"])
                members += [Number(kind, bits=self.random.randint(1, 20)) for _ in range(self.random.randint(1, 3))]
                continue
            if member.rows > 1:
                kind = "float" if size_of(member.kind) == 2 and not has_half_matrices else member.kind
                member = Number(
                    kind, member.columns, member.rows, self.random.choice(["", "row_major", "column_major"])
                )
            member = self.random.choice(earlier) if earlier and choice < 0.4 else member
            is_array = self.random.random() < 0.25 and len(member.leaves()) < 10
            members.append(Array(member, self.random.randint(1, 3)) if is_array else member)
        return Struct(self.new_name("S"), tuple(members))
